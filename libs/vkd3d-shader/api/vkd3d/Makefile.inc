vkd3d_sources += \
	%D%/binding_tables.c \
	%D%/binding_tables.h \
	%D%/bindings.c \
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
	%D%/shader_record.c \
	%D%/shader_record.h \
	%D%/signature.c \
	%D%/signature.h \
	%D%/target.c \
	%D%/translate.c \
	%D%/translate.h \
	%D%/varyings.c
