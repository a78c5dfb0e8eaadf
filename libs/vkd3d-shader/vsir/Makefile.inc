library_sources += \
	%D%/builder.c \
	%D%/builder.h \
	%D%/d3d.c \
	%D%/d3d.h \
	%D%/declarations.h \
	%D%/opcodes.def \
	%D%/parse.c \
	%D%/parse.h \
	%D%/print.c \
	%D%/print.h \
	%D%/print_structure.c \
	%D%/program.c \
	%D%/program.h \
	%D%/scanner.c \
	%D%/scanner.h \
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
