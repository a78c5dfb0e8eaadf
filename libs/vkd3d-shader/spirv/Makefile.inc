library_sources += \
	%D%/buffers.c \
	%D%/builtins.c \
	%D%/debug.c \
	%D%/descriptors.c \
	%D%/descriptors.h \
	%D%/float_modes.c \
	%D%/flow.c \
	%D%/hit_objects.c \
	%D%/images.c \
	%D%/instructions.c \
	%D%/io.c \
	%D%/io.h \
	%D%/matrices.c \
	%D%/memory.c \
	%D%/module.c \
	%D%/module.h \
	%D%/rays.c \
	%D%/resource_types.c \
	%D%/signatures.c \
	%D%/spirv.c \
	%D%/spirv.h \
	%D%/stage.c \
	%D%/writer.h
