library_sources += \
	%D%/builder.c \
	%D%/builder.h \
	%D%/d3d.c \
	%D%/d3d.h \
	%D%/declarations.h \
	%D%/opcodes.def \
	%D%/program.c \
	%D%/program.h \
	%D%/structure.h \
	%D%/usage.c \
	%D%/usage.h \
	%D%/types.h
