vkd3d_sources += \
	%D%/arithmetic.c \
	%D%/constants.c \
	%D%/d3dbc.c \
	%D%/d3dbc.h \
	%D%/flow.c \
	%D%/io.c \
	%D%/names.c \
	%D%/operands.c \
	%D%/reader.h \
	%D%/stages.c \
	%D%/textures.c
