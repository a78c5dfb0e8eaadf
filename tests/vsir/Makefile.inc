# The library with a parser for vsir's text, which only tests read.
check_LTLIBRARIES += libtest-vsir.la
libtest_vsir_la_SOURCES = %D%/parse.c %D%/parse.h %D%/pipeline.h %D%/scanner.c %D%/scanner.h
libtest_vsir_la_LIBADD = libvkd3d-shader-internal.la

check_PROGRAMS += %D%/text
TESTS += %D%/text
tests_vsir_text_LDADD = tests/cfg/libgraphs.la

check_PROGRAMS += %D%/ray_capabilities
TESTS += %D%/ray_capabilities
tests_vsir_ray_capabilities_LDADD = libtest-vsir.la
