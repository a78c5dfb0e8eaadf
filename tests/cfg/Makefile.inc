check_LTLIBRARIES += %D%/libgraphs.la
tests_cfg_libgraphs_la_SOURCES = %D%/graph.c %D%/graph.h %D%/interpreter.c %D%/interpreter.h %D%/locks.c \
	%D%/locks.h %D%/sanitized.h %D%/spirv_interpreter.c %D%/spirv_interpreter.h %D%/wave.c %D%/wave.h %D%/write_spirv.c
tests_cfg_libgraphs_la_LIBADD = libtest-vsir.la

cfg_tests = %D%/analyses %D%/limits %D%/lockstep %D%/shapes %D%/unused_constants %D%/views
check_PROGRAMS += $(cfg_tests)
TESTS += $(cfg_tests)
tests_cfg_analyses_LDADD = %D%/libgraphs.la
tests_cfg_limits_LDADD = %D%/libgraphs.la $(PTHREAD_LIBS)
tests_cfg_lockstep_LDADD = %D%/libgraphs.la
tests_cfg_shapes_LDADD = %D%/libgraphs.la
tests_cfg_unused_constants_LDADD = %D%/libgraphs.la
tests_cfg_views_LDADD = %D%/libgraphs.la

if HAVE_VULKAN
if !HOST_WINDOWS
check_PROGRAMS += %D%/spirv_cross
TESTS += %D%/spirv_cross
tests_cfg_spirv_cross_CPPFLAGS = -I$(srcdir)/include -I$(srcdir)/tests
tests_cfg_spirv_cross_LDADD = libtest-vulkan.la libvkd3d-shader.la
endif
endif
