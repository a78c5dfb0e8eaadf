/* The words of the language of root signatures, which its parser and its printer share. */
#ifndef VKD3D_DXBC_ROOT_SIGNATURE_WORDS_H
#define VKD3D_DXBC_ROOT_SIGNATURE_WORDS_H

#include "vkd3d-common/common.h"
#include "vkd3d_shader.h"

/* A list of these ends with a NULL text. */
struct root_word
{
    const char *text;
    uint32_t value;
};

/* A filter is spelt as a reduction, if it has one, and then one of root_filters. */
extern const struct root_word root_flags[], root_filters[], root_reductions[], root_descriptor_types[];

/* A static sampler's come first, in the order of its structure. */
enum root_option
{
    OPTION_FILTER,
    OPTION_ADDRESS_U,
    OPTION_ADDRESS_V,
    OPTION_ADDRESS_W,
    OPTION_LOD_BIAS,
    OPTION_ANISOTROPY,
    OPTION_COMPARISON,
    OPTION_BORDER,
    OPTION_MIN_LOD,
    OPTION_MAX_LOD,
    OPTION_REGISTER,
    OPTION_SPACE,
    OPTION_VISIBILITY,
    OPTION_CONSTANT_COUNT,
    OPTION_DESCRIPTOR_COUNT,
    OPTION_OFFSET,
    OPTION_RANGE_FLAGS,
    OPTION_DESCRIPTOR_FLAGS,
    OPTION_SAMPLER_FLAGS,
    OPTION_COUNT,
};

enum root_value_form
{
    FORM_INTEGER,
    FORM_REAL,
    FORM_WORD,
    FORM_FLAGS,
};

struct root_option_info
{
    const char *name;
    enum root_value_form form;
    uint32_t if_absent;
    const char *prefix;
    const struct root_word *words;
};

extern const struct root_option_info root_options[OPTION_COUNT];

#endif
