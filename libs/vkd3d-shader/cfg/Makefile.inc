library_sources += \
	%D%/cfg.c \
	%D%/cfg.h \
	%D%/deep_loops.c \
	%D%/deep_loops.h \
	%D%/dominators.c \
	%D%/layout.h \
	%D%/loop_exits.c \
	%D%/loops.c \
	%D%/placement.c \
	%D%/reducible.c \
	%D%/regions.c \
	%D%/regions.h \
	%D%/routing.c \
	%D%/selector.c \
	%D%/selector.h \
	%D%/structurizer.c \
	%D%/structurizer.h \
	%D%/tidy.c \
	%D%/views.c \
	%D%/views.h \
	%D%/widen_loops.c
