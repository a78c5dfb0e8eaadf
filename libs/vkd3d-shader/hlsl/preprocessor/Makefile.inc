vkd3d_sources += \
	%D%/directives.c \
	%D%/includes.c \
	%D%/macros.c \
	%D%/preprocess.c \
	%D%/preprocess.h \
	%D%/preprocessor.h \
	%D%/sources.c

generated_library_sources += %D%/condition.tab.c %D%/lexer.yy.c
EXTRA_DIST += %D%/condition.y %D%/lexer.l

%D%/condition.tab.c: %D%/condition.y
	$(AM_V_GEN)$(MKDIR_P) %D% && $(BISON) -o $@ $(srcdir)/%D%/condition.y

%D%/lexer.yy.c: %D%/lexer.l
	$(AM_V_GEN)$(MKDIR_P) %D% && $(FLEX) -o $@ $(srcdir)/%D%/lexer.l

check_PROGRAMS += tests/preprocess
TESTS += tests/preprocess
tests_preprocess_LDADD = libvkd3d-shader-internal.la
