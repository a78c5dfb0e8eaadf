bin_PROGRAMS += vkd3d-compiler
vkd3d_compiler_SOURCES = \
	%D%/batch.c %D%/batch.h \
	%D%/files.c %D%/files.h \
	%D%/formats.c %D%/formats.h \
	%D%/includes.c %D%/includes.h \
	%D%/interrupts.c %D%/interrupts.h \
	%D%/main.c \
	%D%/options.c %D%/options.h \
	%D%/output_names.c %D%/output_names.h \
	%D%/plan.c %D%/plan.h \
	%D%/text.c %D%/text.h \
	%D%/threads.c %D%/threads.h \
	%D%/translate.c %D%/translate.h
# The program is a client of the public interface like any other.
vkd3d_compiler_CPPFLAGS = -I$(srcdir)/include -I$(srcdir)/libs
vkd3d_compiler_LDADD = libvkd3d-shader.la $(PTHREAD_LIBS)

dist_man_MANS = %D%/vkd3d-compiler.1
