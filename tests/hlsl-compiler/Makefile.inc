hlsl_compiler_tests = %D%/diagnostics.py %D%/intrinsics.py %D%/language.py %D%/programs.py %D%/reflection.py
TESTS += $(hlsl_compiler_tests)
EXTRA_DIST += $(hlsl_compiler_tests) %D%/language.shader_test %D%/support.py
