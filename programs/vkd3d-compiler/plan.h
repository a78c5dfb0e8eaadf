/* Finds the shaders of a batch. */
#ifndef VKD3D_COMPILER_PLAN_H
#define VKD3D_COMPILER_PLAN_H

#include "options.h"

/* A shader, or one entry point of a library. */
struct planned_file
{
    char *input;
    /* For messages: the input, and the entry point if there is one. */
    char *name;
    /* The input from the root of the file system, and where the part that is kept under the output folder starts. */
    char *full_path;
    size_t relative_start;
    /* NULL unless the input is a library with several entry points, of which this is number "entry_index". */
    char *entry_point;
    size_t entry_index;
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

/* Sorts by input, and then by entry point. */
int compare_planned_files(const void *first, const void *second);

void make_plan(const struct options *options, struct plan *plan);
void free_plan(struct plan *plan);

#endif
