library_sources += \
	%D%/dead_code.c \
	%D%/lower_switches.c \
	%D%/pair_halves.c \
	%D%/passes.h \
	%D%/repair_values.c \
	%D%/ssa_to_temps.c \
	%D%/stretches.c \
	%D%/stretches.h \
	%D%/temps_to_joins.c
