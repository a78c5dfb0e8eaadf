library_sources += \
	%D%/constructs.c \
	%D%/ssa.h \
	%D%/values.c
