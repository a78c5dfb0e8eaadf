/* Every pass, in order. A row is all that a pass needs to be run, dumped, validated and timed. */
#include "pipeline/passes.h"
#include "passes/passes.h"
#include "pipeline/structure.h"

const struct pipeline_row pipeline_rows[] = {
        {&vsir_dead_code_pass, PIPELINE_PREPARE, false},

        {&pipeline_lower_switches, PIPELINE_STRUCTURE, false},
        {&pipeline_ssa_to_temps, PIPELINE_STRUCTURE, false},
        {&pipeline_make_reducible, PIPELINE_STRUCTURE, false},
        {&pipeline_tie_break_blocks, PIPELINE_STRUCTURE, false},
        {&pipeline_structurize, PIPELINE_STRUCTURE, false},
        {&pipeline_tidy, PIPELINE_STRUCTURE, false},
        {&pipeline_repair_values, PIPELINE_STRUCTURE, false},
        {&vsir_temps_to_joins_pass, PIPELINE_STRUCTURE, false},
};

const uint32_t pipeline_row_count = ARRAY_SIZE(pipeline_rows);

_Static_assert(ARRAY_SIZE(pipeline_rows) <= PIPELINE_MAX_ROWS, "a word has a bit for each row");
