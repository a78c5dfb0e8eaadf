if !HOST_WINDOWS
check_PROGRAMS += %D%/bench
%C%_bench_SOURCES = %D%/bench.c %D%/bench.h %D%/libraries.c %D%/phases.c
%C%_bench_LDADD = libvkd3d-shader-internal.la $(DL_LIBS) -lm

# make bench [SHADERS="FOLDER..."] [PEER=/path/to/libvkd3d-shader.so] [BENCH_FLAGS=--each]
SHADERS = $(srcdir)/tests/corpus/game
bench: all %D%/bench$(EXEEXT)
	@%D%/bench $(BENCH_FLAGS) --peer="$(PEER)" $(SHADERS)

TESTS += %D%/report.py
endif
EXTRA_DIST += %D%/growth.py %D%/large_inputs.py %D%/report.py

if HAVE_VULKAN
check_PROGRAMS += %D%/driver
%C%_driver_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/tests
%C%_driver_LDADD = libtest-vulkan.la
endif
EXTRA_DIST += %D%/compare_on_driver.py
