/* Readable names for ids, in the style that readers of spirv-dis know: %v4float, %uint_7, %_ptr_Input_float. */
#ifndef VKD3D_SPIRV_TEXT_NAMES_H
#define VKD3D_SPIRV_TEXT_NAMES_H

#include "spirv-text/module.h"

/* Returns an array by id. A name is unique, uses only letters, digits and underscores, and does not start with a
 * digit. An id that is best left as a number has NULL. */
const char *const *spirv_text_choose_names(struct arena *arena, const struct spirv_text_module *module);

#endif
