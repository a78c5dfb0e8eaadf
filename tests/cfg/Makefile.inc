check_LTLIBRARIES += %D%/libgraphs.la
tests_cfg_libgraphs_la_SOURCES = %D%/graph.c %D%/graph.h %D%/interpreter.c %D%/interpreter.h
tests_cfg_libgraphs_la_LIBADD = libvkd3d-shader-internal.la

check_PROGRAMS += %D%/lockstep
TESTS += %D%/lockstep
tests_cfg_lockstep_LDADD = %D%/libgraphs.la
