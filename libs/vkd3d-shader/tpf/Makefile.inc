library_sources += \
	%D%/format.c \
	%D%/format.h \
	%D%/opcodes.def
