TEST_EXTENSIONS = .py
PY_LOG_COMPILER = $(PYTHON)
AM_TESTS_ENVIRONMENT = export PYTHONPATH=$(abs_srcdir)/tests PYTHONDONTWRITEBYTECODE=1;
EXTRA_DIST += %D%/harness.py

check-local: check-TESTS
	@grep -h '^skipped: ' $(TEST_LOGS) || true

check_PROGRAMS += %D%/arena
TESTS += %D%/arena
tests_arena_LDADD = libvkd3d-shader-internal.la

check_PROGRAMS += %D%/spirv-text/disassemble
tests_spirv_text_disassemble_LDADD = libvkd3d-shader-internal.la
TESTS += %D%/spirv-text/round_trip.py
EXTRA_DIST += %D%/spirv-text/round_trip.py %D%/spirv-text/forms.spvasm

# A folder that the build also has must not be listed whole, or its objects and logs would be shipped.
EXTRA_DIST += %D%/compiler/files.py %D%/compiler/hlsl.py %D%/compiler/options.py %D%/compiler/quirks.py
EXTRA_DIST += %D%/corpus/README.md %D%/corpus/execute.c %D%/corpus/forms.py %D%/corpus/validate.py
EXTRA_DIST += %D%/corpus/waves.py
EXTRA_DIST += %D%/corpus/features %D%/corpus/game %D%/corpus/graphs %D%/corpus/programs %D%/corpus/shapes
EXTRA_DIST += %D%/defaults/forms.py %D%/defaults/shaders
EXTRA_DIST += %D%/compiler/debugging.py %D%/compiler/listings.py %D%/compiler/shaders
TESTS += %D%/compiler/debugging.py %D%/compiler/listings.py
EXTRA_DIST += %D%/compiler/hit_objects.py %D%/compiler/pdb_files.py
TESTS += %D%/compiler/hit_objects.py %D%/compiler/pdb_files.py
TESTS += %D%/corpus/forms.py %D%/corpus/waves.py %D%/defaults/forms.py
TESTS += %D%/compiler/files.py %D%/compiler/hlsl.py %D%/compiler/options.py %D%/compiler/quirks.py %D%/corpus/validate.py

if HAVE_VULKAN
if !HOST_WINDOWS
check_PROGRAMS += %D%/corpus/execute
TESTS += %D%/corpus/execute
tests_corpus_execute_CPPFLAGS = -I$(srcdir)/include -I$(srcdir)/tests
tests_corpus_execute_LDADD = libtest-vulkan.la libvkd3d-shader.la
endif
endif
