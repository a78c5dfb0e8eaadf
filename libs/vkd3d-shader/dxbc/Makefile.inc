library_sources += \
	%D%/checksum.c \
	%D%/checksum.h \
	%D%/container.c \
	%D%/container.h \
	%D%/signature.c \
	%D%/signature.h
