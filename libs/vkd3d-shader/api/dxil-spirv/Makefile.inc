dxil_spirv_sources += \
	%D%/bindings.c \
	%D%/blob.c \
	%D%/blob.h \
	%D%/call.c \
	%D%/call.h \
	%D%/converter.c \
	%D%/converter.h \
	%D%/entries.c \
	%D%/local_signature.c \
	%D%/options.c \
	%D%/remap.c \
	%D%/remap.h \
	%D%/run.c \
	%D%/varyings.c
