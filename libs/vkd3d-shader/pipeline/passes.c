/* Every pass, in order. A row is all that a pass needs to be run, dumped, validated and timed. */
#include "pipeline/passes.h"
#include "lower/lower.h"
#include "passes/passes.h"
#include "pipeline/structure.h"

const struct pipeline_row pipeline_rows[] = {
        {&lower_texel_offsets, PIPELINE_PREPARE, false},
        {&lower_chosen_handles, PIPELINE_PREPARE, false},
        {&lower_ags, PIPELINE_PREPARE, false},
        {&lower_nvapi, PIPELINE_PREPARE, false},
        {&vsir_pair_halves_pass, PIPELINE_PREPARE, false},
        {&vsir_dead_code_pass, PIPELINE_PREPARE, false},
        {&lower_keep_hit_objects, PIPELINE_PREPARE, false},
        {&lower_hoist_shuffles, PIPELINE_PREPARE, false},

        /* Quirks come first, since they change what the shader means. */
        {&lower_all_precise, PIPELINE_LOWER, false},
        {&lower_fuse_mad, PIPELINE_LOWER, false},
        {&lower_finite_rsq, PIPELINE_LOWER, false},
        {&lower_lane_count, PIPELINE_LOWER, false},
        {&lower_guard_quads, PIPELINE_LOWER, false},
        {&lower_widen_barriers, PIPELINE_LOWER, false},
        {&lower_wave_barriers, PIPELINE_LOWER, false},
        {&lower_cube_levels, PIPELINE_LOWER, false},
        {&lower_gradients_to_bias, PIPELINE_LOWER, false},
        {&lower_all_non_uniform, PIPELINE_LOWER, false},
        {&lower_guard_root_cbvs, PIPELINE_LOWER, false},
        {&lower_guard_mesh_counts, PIPELINE_LOWER, false},
        {&lower_force_hints, PIPELINE_LOWER, false},

        {&lower_sink_constants, PIPELINE_LOWER, false},
        {&lower_check_signatures, PIPELINE_LOWER, false},
        {&lower_pack_tables, PIPELINE_LOWER, false},
        {&lower_hull_variables, PIPELINE_LOWER, false},
        {&lower_limit_factors, PIPELINE_LOWER, false},
        {&lower_limit_vertices, PIPELINE_LOWER, false},
        {&lower_mark_non_uniform, PIPELINE_LOWER, false},
        {&lower_guard_indices, PIPELINE_LOWER, false},
        {&lower_group_derivatives, PIPELINE_LOWER, false},
        {&lower_cancel_division, PIPELINE_LOWER, false},
        {&lower_keep_squares, PIPELINE_LOWER, false},
        {&lower_precise, PIPELINE_LOWER, false},
        {&lower_packed_dots, PIPELINE_LOWER, false},
        {&lower_helper_lanes, PIPELINE_LOWER, false},
        {&lower_inputs, PIPELINE_LOWER, true},
        {&lower_pixel_position, PIPELINE_LOWER, false},
        {&lower_system_values, PIPELINE_LOWER, true},
        {&lower_parameters, PIPELINE_LOWER, false},
        {&lower_view_instancing, PIPELINE_LOWER, true},
        {&lower_fog, PIPELINE_LOWER, false},
        {&lower_clip_planes, PIPELINE_LOWER, false},
        {&lower_point_size, PIPELINE_LOWER, false},
        {&lower_alpha_test, PIPELINE_LOWER, false},
        {&lower_place_varyings, PIPELINE_LOWER, false},
        {&lower_drop_shading_rate, PIPELINE_LOWER, false},
        {&lower_copy_outputs, PIPELINE_LOWER, false},
        {&lower_swizzle_targets, PIPELINE_LOWER, false},
        {&lower_pack_built_ins, PIPELINE_LOWER, false},
        {&lower_invariant_position, PIPELINE_LOWER, false},

        {&lower_sampler_feedback, PIPELINE_LOWER, false},
        {&lower_fence_uavs, PIPELINE_LOWER, false},
        {&lower_alias_uavs, PIPELINE_LOWER, false},
        {&lower_float_atomics, PIPELINE_LOWER, false},
        {&lower_image_formats, PIPELINE_LOWER, false},
        {&lower_combine_samplers, PIPELINE_LOWER, true},
        {&lower_counters, PIPELINE_LOWER, true},
        {&lower_bind, PIPELINE_LOWER, false},
        {&lower_constant_buffers, PIPELINE_LOWER, true},
        {&lower_typed_buffers, PIPELINE_LOWER, true},
        {&lower_raw_buffers, PIPELINE_LOWER, true},
        {&lower_saturate_conversions, PIPELINE_LOWER, true},
        {&lower_truncate_halves, PIPELINE_LOWER, true},
        {&lower_widen_16_bit, PIPELINE_LOWER, false},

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

_Static_assert(ARRAY_SIZE(pipeline_rows) <= PIPELINE_MAX_ROWS, "the inspector has a step for each row");
