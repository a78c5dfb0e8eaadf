library_sources += \
	%D%/dead_code.c \
	%D%/lower_switches.c \
	%D%/passes.h \
	%D%/phis_to_temps.c \
	%D%/repair_values.c
