hlsl_compiler_tests = \
	%D%/code_size.py \
	%D%/d3dbc_layout.py \
	%D%/d3dbc_programs.py \
	%D%/diagnostics.py \
	%D%/expressions.py \
	%D%/files.py \
	%D%/intrinsics.py \
	%D%/language.py \
	%D%/layouts.py \
	%D%/memory.py \
	%D%/programs.py \
	%D%/reflection.py \
	%D%/tessellation.py \
	%D%/varyings.py

check_PROGRAMS += %D%/stack
TESTS += $(hlsl_compiler_tests) %D%/stack
EXTRA_DIST += $(hlsl_compiler_tests) %D%/d3dbc_support.py %D%/scripts %D%/support.py
%C%_stack_LDADD = libvkd3d-shader.la $(PTHREAD_LIBS)
