library_sources += \
	%D%/constructs.c \
	%D%/lines.c \
	%D%/ssa.h \
	%D%/values.c
