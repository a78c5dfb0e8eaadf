/* The lines of a case that describe the target and the layout, such as "binding set=1 length=4". */
#ifndef TESTS_PASSES_SETTINGS_H
#define TESTS_PASSES_SETTINGS_H

#include "target/layout.h"
#include "target/target.h"

struct settings
{
    struct target target;
    struct layout layout;
};

/* Reads the lines that the text starts with, and returns the rest. */
const char *read_settings(struct shader_context *context, const char *text, struct settings *settings);

#endif
