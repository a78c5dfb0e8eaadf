library_sources += \
	%D%/arithmetic.c \
	%D%/declarations.c \
	%D%/doubles.c \
	%D%/flow.c \
	%D%/io.c \
	%D%/memory.c \
	%D%/names.c \
	%D%/operands.c \
	%D%/reader.h \
	%D%/signatures.c \
	%D%/textures.c \
	%D%/tpf.c \
	%D%/tpf.h
