library_sources += \
	%D%/inspect.c \
	%D%/inspect.h \
	%D%/pipeline.c \
	%D%/pipeline.h
