library_sources += \
	%D%/call.h \
	%D%/compile.c \
	%D%/container.c \
	%D%/context.c \
	%D%/context.h \
	%D%/debug.c \
	%D%/debug.h \
	%D%/float_state.h \
	%D%/inspect.c \
	%D%/inspect.h \
	%D%/library.c \
	%D%/options.h \
	%D%/pipeline.c \
	%D%/pipeline.h \
	%D%/root_signature.c \
	%D%/scan.c \
	%D%/scan.h \
	%D%/signature.c \
	%D%/signature.h
