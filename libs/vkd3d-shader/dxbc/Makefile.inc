library_sources += \
	%D%/checksum.c \
	%D%/checksum.h \
	%D%/container.c \
	%D%/container.h \
	%D%/root_signature.c \
	%D%/root_signature.h \
	%D%/signature.c \
	%D%/signature.h \
	%D%/tpf_decode.c \
	%D%/tpf_decode.h \
	%D%/tpf_format.c \
	%D%/tpf_format.h \
	%D%/tpf_opcodes.def
