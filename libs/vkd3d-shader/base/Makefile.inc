library_sources += \
	%D%/budget.h \
	%D%/bytecode_lines.h \
	%D%/context.c \
	%D%/context.h \
	%D%/debug_settings.c \
	%D%/debug_settings.h \
	%D%/float_state.h \
	%D%/invariant.h \
	%D%/request.h \
	%D%/views.h
