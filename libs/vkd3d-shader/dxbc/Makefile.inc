library_sources += \
	%D%/checksum.c \
	%D%/checksum.h \
	%D%/container.c \
	%D%/container.h \
	%D%/root_signature.c \
	%D%/root_signature.h \
	%D%/signature.c \
	%D%/signature.h
