vkd3d_sources += \
	%D%/disassemble.c %D%/disassemble.h \
	%D%/grammar.c %D%/grammar.h \
	%D%/module.c %D%/module.h \
	%D%/names.c %D%/names.h

BUILT_SOURCES += %D%/grammar_tables.inc
CLEANFILES += %D%/grammar_tables.inc
EXTRA_DIST += %D%/make_tables.py

%D%/grammar_tables.inc: %D%/make_tables.py
	$(AM_V_GEN)$(MKDIR_P) %D% && $(PYTHON) $(srcdir)/%D%/make_tables.py "$(SPIRV_GRAMMAR_DIR)" >$@.tmp && mv $@.tmp $@
