library_sources += \
	%D%/binding_view.c \
	%D%/binding_view.h \
	%D%/inspect.c \
	%D%/inspect.h \
	%D%/passes.c \
	%D%/passes.h \
	%D%/pipeline.c \
	%D%/pipeline.h \
	%D%/structure.c \
	%D%/structure.h
