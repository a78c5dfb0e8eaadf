library_sources += \
	%D%/bindings.c \
	%D%/bindings.h \
	%D%/buffers.c \
	%D%/builtins.c \
	%D%/descriptors.c \
	%D%/descriptors.h \
	%D%/flow.c \
	%D%/images.c \
	%D%/instructions.c \
	%D%/io.c \
	%D%/io.h \
	%D%/memory.c \
	%D%/module.c \
	%D%/module.h \
	%D%/outputs.c \
	%D%/parameters.c \
	%D%/rays.c \
	%D%/signatures.c \
	%D%/spirv.c \
	%D%/spirv.h \
	%D%/stage.c \
	%D%/stream_output.c \
	%D%/target.c \
	%D%/target.h \
	%D%/writer.h
