library_sources += \
	%D%/d3d_asm.c \
	%D%/d3d_asm.h \
	%D%/d3dbc.c \
	%D%/declarations.c \
	%D%/operands.c \
	%D%/printer.h \
	%D%/signatures.c
