library_sources += \
	%D%/arena.c \
	%D%/arena.h \
	%D%/common.h \
	%D%/file.c \
	%D%/file.h \
	%D%/hash_table.c \
	%D%/hash_table.h \
	%D%/log.c \
	%D%/log.h \
	%D%/path_case.h \
	%D%/printable.c \
	%D%/printable.h \
	%D%/string_buffer.c \
	%D%/string_buffer.h \
	%D%/table.c \
	%D%/table.h \
	%D%/vector.h
