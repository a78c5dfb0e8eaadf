library_sources += \
	%D%/builder.c \
	%D%/builder.h \
	%D%/cursor.c \
	%D%/cursor.h \
	%D%/d3d.c \
	%D%/d3d.h \
	%D%/declarations.h \
	%D%/opcodes.def \
	%D%/pass.h \
	%D%/print.c \
	%D%/print.h \
	%D%/print_structure.c \
	%D%/program.c \
	%D%/program.h \
	%D%/structure.h \
	%D%/text.c \
	%D%/text.h \
	%D%/types.h \
	%D%/usage.c \
	%D%/usage.h \
	%D%/validate.c \
	%D%/validate.h \
	%D%/validate_instruction.c \
	%D%/validate_structure.c \
	%D%/validator.h
