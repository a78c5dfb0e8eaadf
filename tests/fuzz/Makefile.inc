if !HOST_WINDOWS
fuzz_sources = \
	%D%/mutate.c %D%/mutate.h \
	%D%/pipeline.c %D%/pipeline.h \
	%D%/proton.c %D%/proton.h \
	%D%/random.h \
	%D%/records.c %D%/records.h \
	%D%/targets.c %D%/targets.h \
	%D%/translate.c %D%/translate.h \
	%D%/validator.c %D%/validator.h
fuzz_libraries = libdxil-spirv-internal.la libtest-vsir.la $(DL_LIBS)
wrap_heap = -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free

check_PROGRAMS += %D%/allocations %D%/replay %D%/mutants
TESTS += %D%/allocations %D%/replay %D%/mutants

%C%_allocations_SOURCES = %D%/allocations.c %D%/heap.c %D%/heap.h %D%/inputs.h
%C%_allocations_LDADD = libdxil-spirv-internal.la libvkd3d-shader-internal.la
%C%_allocations_LDFLAGS = $(wrap_heap)
%C%_replay_SOURCES = %D%/replay.c $(fuzz_sources)
%C%_replay_LDADD = $(fuzz_libraries)
%C%_mutants_SOURCES = %D%/mutants.c %D%/heap.c $(fuzz_sources)
%C%_mutants_LDADD = $(fuzz_libraries)
%C%_mutants_LDFLAGS = $(wrap_heap)

# Only scripts/fuzz builds this, with clang. libFuzzer's C++ runtime is static, since the validator brings its own.
EXTRA_PROGRAMS += %D%/fuzzer
%C%_fuzzer_SOURCES = %D%/fuzzer.c %D%/mutate_text.c %D%/mutate_text.h $(fuzz_sources)
%C%_fuzzer_LDADD = $(fuzz_libraries)
%C%_fuzzer_LDFLAGS = -fsanitize=fuzzer -Wc,-static-libstdc++
endif

EXTRA_DIST += %D%/findings %D%/make_seeds.py %D%/seeds
