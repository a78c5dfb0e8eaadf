library_sources += \
	%D%/arithmetic.c \
	%D%/declarations.c \
	%D%/decode.c \
	%D%/decode.h \
	%D%/doubles.c \
	%D%/flow.c \
	%D%/format.c \
	%D%/format.h \
	%D%/io.c \
	%D%/memory.c \
	%D%/opcodes.def \
	%D%/operands.c \
	%D%/reader.h \
	%D%/signatures.c \
	%D%/textures.c \
	%D%/tpf.c \
	%D%/tpf.h \
	%D%/values.c
