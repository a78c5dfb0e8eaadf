/* The passes that turn Direct3D's operations into the target's. Each file opens with its pass's contract, and
 * pipeline/passes.c gives their order. */
#ifndef VKD3D_LOWER_H
#define VKD3D_LOWER_H

#include "vsir/pass.h"

/* Memory. */
extern const struct vsir_pass lower_pack_tables;
extern const struct vsir_pass lower_forward_copies;
extern const struct vsir_pass lower_guard_indices;
extern const struct vsir_pass lower_mark_non_uniform;
extern const struct vsir_pass lower_copy_pushed_words;

/* Arithmetic and waves. */
extern const struct vsir_pass lower_cancel_division;
extern const struct vsir_pass lower_precise;
extern const struct vsir_pass lower_saturate_conversions;
extern const struct vsir_pass lower_truncate_halves;
extern const struct vsir_pass lower_helper_lanes;
extern const struct vsir_pass lower_packed_dots;
extern const struct vsir_pass lower_ray_flags;
extern const struct vsir_pass lower_scalarise_atomics;
extern const struct vsir_pass lower_restore_sums;
extern const struct vsir_pass lower_signed_divisions;
extern const struct vsir_pass lower_signed_shorts;
extern const struct vsir_pass lower_quad_shuffles;
extern const struct vsir_pass lower_widen_16_bit;
extern const struct vsir_pass lower_unused_constants;

/* Stages. */
extern const struct vsir_pass lower_group_derivatives;
extern const struct vsir_pass lower_hull_variables;
extern const struct vsir_pass lower_limit_factors;
extern const struct vsir_pass lower_limit_vertices;
extern const struct vsir_pass lower_pixel_position;

/* Fixed-function state. */
extern const struct vsir_pass lower_parameters;
extern const struct vsir_pass lower_fog;
extern const struct vsir_pass lower_clip_planes;
extern const struct vsir_pass lower_point_size;
extern const struct vsir_pass lower_alpha_test;

/* Inputs and outputs. */
extern const struct vsir_pass lower_check_signatures;
extern const struct vsir_pass lower_inputs;
extern const struct vsir_pass lower_system_values;
extern const struct vsir_pass lower_view_instancing;
extern const struct vsir_pass lower_place_varyings;
extern const struct vsir_pass lower_copy_outputs;
extern const struct vsir_pass lower_swizzle_targets;
extern const struct vsir_pass lower_pack_built_ins;
extern const struct vsir_pass lower_invariant_position;

/* Resources. */
extern const struct vsir_pass lower_sampler_feedback;
extern const struct vsir_pass lower_fence_uavs;
extern const struct vsir_pass lower_chosen_handles;
extern const struct vsir_pass lower_texel_offsets;
extern const struct vsir_pass lower_alias_uavs;
extern const struct vsir_pass lower_float_atomics;
extern const struct vsir_pass lower_image_formats;
extern const struct vsir_pass lower_combine_samplers;
extern const struct vsir_pass lower_counters;
extern const struct vsir_pass lower_bind;
extern const struct vsir_pass lower_constant_buffers;
extern const struct vsir_pass lower_typed_buffers;
extern const struct vsir_pass lower_raw_buffers;

/* Vendors' intrinsics. NVAPI has no fixed register, so the interface names its UAV before any pass runs. */
extern const struct vsir_pass lower_ags;
extern const struct vsir_pass lower_nvapi;
extern const struct vsir_pass lower_keep_hit_objects;
void lower_name_nvapi_uav(struct vsir_program *program, uint32_t space, uint32_t number);

/* What games count on Windows' drivers to do. */
extern const struct vsir_pass lower_hoist_shuffles;
extern const struct vsir_pass lower_keep_squares;
extern const struct vsir_pass lower_sink_constants;

/* Quirks. */
extern const struct vsir_pass lower_all_precise;
extern const struct vsir_pass lower_fuse_mad;
extern const struct vsir_pass lower_finite_rsq;
extern const struct vsir_pass lower_lane_count;
extern const struct vsir_pass lower_guard_quads;
extern const struct vsir_pass lower_widen_barriers;
extern const struct vsir_pass lower_wave_barriers;
extern const struct vsir_pass lower_cube_levels;
extern const struct vsir_pass lower_gradients_to_bias;
extern const struct vsir_pass lower_all_non_uniform;
extern const struct vsir_pass lower_guard_root_cbvs;
extern const struct vsir_pass lower_guard_mesh_counts;
extern const struct vsir_pass lower_force_hints;
extern const struct vsir_pass lower_drop_shading_rate;

#endif
