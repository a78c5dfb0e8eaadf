vkd3d_sources += \
	%D%/d3d_asm.c \
	%D%/d3d_asm.h \
	%D%/d3dbc.c \
	%D%/declarations.c \
	%D%/effect.c \
	%D%/effect.h \
	%D%/effect_2.c \
	%D%/effect_4.c \
	%D%/expression.c \
	%D%/names.c \
	%D%/operands.c \
	%D%/printer.h \
	%D%/root_signature.c \
	%D%/signatures.c
