/* Finds the shaders of a batch, and gives each an output file of its own. */
#ifndef VKD3D_COMPILER_PLAN_H
#define VKD3D_COMPILER_PLAN_H

#include "options.h"

struct planned_file
{
    char *input;
    /* Where the part of "input" that is kept under the output folder starts. */
    size_t relative_start;
    /* NULL if nothing is to be written. */
    char *output;
    /* NULL, or the error line of a file that cannot be translated. */
    char *problem;
};

struct plan
{
    struct planned_file *files;
    size_t count;
    /* Files in folders that are not of the kind being translated. */
    size_t ignored_count;
};

void make_plan(const struct options *options, struct plan *plan);
void free_plan(struct plan *plan);

#endif
