d3dbc_tests = %D%/arithmetic.py %D%/bad_input.py %D%/flow.py %D%/stages.py
TESTS += $(d3dbc_tests)
EXTRA_DIST += $(d3dbc_tests) \
	%D%/assembler.py \
	%D%/bump.d3dbc_test \
	%D%/execution.py \
	%D%/fixed-function.d3dbc_test \
	%D%/model.py \
	%D%/points.d3dbc_test \
	%D%/textures.d3dbc_test \
	%D%/varyings.d3dbc_test
