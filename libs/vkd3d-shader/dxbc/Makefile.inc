library_sources += \
	%D%/checksum.c \
	%D%/checksum.h \
	%D%/container.c \
	%D%/container.h \
	%D%/d3dbc_decode.c \
	%D%/d3dbc_decode.h \
	%D%/d3dbc_format.c \
	%D%/d3dbc_format.h \
	%D%/d3dbc_opcodes.def \
	%D%/d3dbc_signature.c \
	%D%/d3dbc_signature.h \
	%D%/fx_format.h \
	%D%/fx_states.c \
	%D%/local_root_signature.c \
	%D%/local_root_signature.h \
	%D%/root_signature.c \
	%D%/root_signature.h \
	%D%/runtime_data.c \
	%D%/runtime_data.h \
	%D%/signature.c \
	%D%/signature.h \
	%D%/tpf_decode.c \
	%D%/tpf_decode.h \
	%D%/tpf_format.c \
	%D%/tpf_format.h \
	%D%/tpf_opcodes.def
