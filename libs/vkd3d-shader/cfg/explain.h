/* Says, for people, why the structurizer added each selector. Its steps call these only if the program has an
 * "explanation". Blocks have the numbers of the view "cfg". */
#ifndef VKD3D_CFG_EXPLAIN_H
#define VKD3D_CFG_EXPLAIN_H

#include "cfg/layout.h"
#include "vkd3d-common/string_buffer.h"

/* Why the code after an exit stays outside the loop. */
enum vsir_exit_obstacle
{
    VSIR_EXIT_MAY_MOVE,
    VSIR_EXIT_IS_LAST,
    VSIR_EXIT_ONLY_RETURNS,
    VSIR_EXIT_MEETS_LATCH,
    VSIR_EXIT_HAS_LOOP,
    VSIR_EXIT_IS_LARGE,
    VSIR_EXIT_IS_CONVERGENT,
    VSIR_EXIT_FORKS,
    VSIR_EXIT_RETURNS_TOO_OFTEN,
    VSIR_EXIT_SHARES_MEMORY,
};

void vsir_start_explaining(struct vsir_program *program);
void vsir_write_explanation(struct string_buffer *buffer, const struct vsir_program *program);

void vsir_explain_entries(const struct vsir_program *program, const struct vsir_function *function, uint32_t header,
        const uint32_t *entries, uint32_t count);

/* "culprit" is the convergent instruction, or 0. */
void vsir_note_obstacle(
        const struct vsir_regions *regions, uint32_t block, enum vsir_exit_obstacle obstacle, vsir_id culprit);
/* For just after the blocks that test a loop's selector are added. */
void vsir_note_dispatch(const struct vsir_regions *regions, uint32_t loop);
/* Writes a line about one edge that leaves "loop" and the loops round it up to "outermost". */
void vsir_describe_exit(struct string_buffer *buffer, const struct vsir_regions *regions, uint32_t from, uint32_t to,
        uint32_t loop, uint32_t outermost);
/* "exits" is made of those lines. */
void vsir_explain_loop(const struct vsir_regions *regions, uint32_t loop, uint32_t target_count, const char *exits);

void vsir_explain_flattening(const struct vsir_program *program);
/* For a jump that comes to the site "passed" first, and is bound for "target". */
void vsir_explain_jump(const struct vsir_layout *layout, const struct vsir_site *from, const struct vsir_site *passed,
        const struct vsir_site *target);

#endif
