library_sources += \
	%D%/context.c \
	%D%/context.h
