/* Gives what is built the source line of the instruction that is being translated. */
#include "ssa/ssa.h"
#include "vsir/lines.h"

static struct source_location line_at(struct bytecode_lines lines, uint32_t position)
{
    uint32_t low = 0, high = lines.count;

    while (low < high)
    {
        const uint32_t middle = low + (high - low) / 2;

        if (lines.items[middle].position <= position)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? lines.items[low - 1].location : (struct source_location){0};
}

void ssa_set_line(struct ssa_builder *s, uint32_t position)
{
    vsir_set_line(s->program, line_at(s->lines, position));
    /* Whichever instruction ends the block is the last to get here. */
    if (s->is_reachable)
        vsir_end_block_on_line(s->program, vsir_current_block(s->b));
}

void ssa_end_lines(struct ssa_builder *s)
{
    if (s->lines.count)
        vsir_set_line(s->program, (struct source_location){0});
}
