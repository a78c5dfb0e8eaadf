library_sources += \
	%D%/call.h \
	%D%/compile.c \
	%D%/container.c \
	%D%/d3dbc_source.c \
	%D%/d3dbc_source.h \
	%D%/debug.c \
	%D%/debug.h \
	%D%/float_rules.c \
	%D%/float_rules.h \
	%D%/library.c \
	%D%/root_signature.c \
	%D%/scan.c \
	%D%/scan.h \
	%D%/signature.c \
	%D%/signature.h \
	%D%/translate.c \
	%D%/translate.h
