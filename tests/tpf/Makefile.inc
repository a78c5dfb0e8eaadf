tpf_tests = %D%/arithmetic.py %D%/bad_input.py %D%/flow.py %D%/stages.py
TESTS += $(tpf_tests)
EXTRA_DIST += $(tpf_tests) \
	%D%/assembler.py \
	%D%/execution.py \
	%D%/features.tpf_test \
	%D%/geometry.tpf_test \
	%D%/memory.tpf_test \
	%D%/model.py \
	%D%/pixels.tpf_test \
	%D%/tessellation.tpf_test \
	%D%/textures.tpf_test
