check_PROGRAMS += %D%/run
tests_passes_run_SOURCES = %D%/run.c %D%/settings.c %D%/settings.h
tests_passes_run_LDADD = libtest-vsir.la
check_PROGRAMS += %D%/wave_size
TESTS += %D%/wave_size
tests_passes_wave_size_LDADD = libtest-vsir.la
TEST_EXTENSIONS += .vsir
VSIR_LOG_COMPILER = %D%/run$(EXEEXT)

pass_tests = \
	%D%/anchor_break_blocks.vsir \
	%D%/bind.vsir \
	%D%/buffers.vsir \
	%D%/conversions.vsir \
	%D%/dead_code.vsir \
	%D%/feedback.vsir \
	%D%/fixed_function.vsir \
	%D%/floats.vsir \
	%D%/forward_copies.vsir \
	%D%/guard_indices.vsir \
	%D%/helper_lanes.vsir \
	%D%/integers.vsir \
	%D%/lower_switches.vsir \
	%D%/mark_non_uniform.vsir \
	%D%/pack_tables.vsir \
	%D%/quad_shuffles.vsir \
	%D%/quirks.vsir \
	%D%/ray_flags.vsir \
	%D%/repair_values.vsir \
	%D%/resources.vsir \
	%D%/scalarise_atomics.vsir \
	%D%/signed_shorts.vsir \
	%D%/ssa_to_temps.vsir \
	%D%/stages.vsir \
	%D%/structurize.vsir \
	%D%/temps_to_joins.vsir \
	%D%/tidy.vsir \
	%D%/tie_break_blocks.vsir \
	%D%/unused_constants.vsir \
	%D%/varyings.vsir \
	%D%/vendors.vsir \
	%D%/widen_16_bit.vsir
TESTS += $(pass_tests) %D%/coverage.py
EXTRA_DIST += $(pass_tests) %D%/coverage.py

check_PROGRAMS += %D%/ranges
tests_passes_ranges_LDADD = libvkd3d-shader-internal.la
TESTS += %D%/ranges

check_PROGRAMS += %D%/saturation
tests_passes_saturation_LDADD = libvkd3d-shader-internal.la
TESTS += %D%/saturation
