TEST_EXTENSIONS = .py
PY_LOG_COMPILER = $(PYTHON)
AM_TESTS_ENVIRONMENT = export PYTHONPATH=$(abs_srcdir)/tests PYTHONDONTWRITEBYTECODE=1;
EXTRA_DIST += %D%/harness.py

check-local: check-TESTS
	@grep -h '^skipped: ' $(TEST_LOGS) || true

check_PROGRAMS += %D%/spirv-text/disassemble
tests_spirv_text_disassemble_LDADD = libvkd3d-shader-internal.la
TESTS += %D%/spirv-text/round_trip.py
EXTRA_DIST += %D%/spirv-text/round_trip.py %D%/spirv-text/forms.spvasm

EXTRA_DIST += %D%/compiler %D%/corpus
TESTS += %D%/corpus/forms.py
TESTS += %D%/compiler/files.py %D%/compiler/hlsl.py %D%/compiler/options.py %D%/corpus/validate.py

if HAVE_VULKAN
if !HOST_WINDOWS
check_PROGRAMS += %D%/corpus/execute
TESTS += %D%/corpus/execute
tests_corpus_execute_CPPFLAGS = -I$(srcdir)/include -I$(srcdir)/tests
tests_corpus_execute_LDADD = libtest-vulkan.la libvkd3d-shader.la
endif
endif
