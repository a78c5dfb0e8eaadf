library_sources += \
	%D%/layout.h \
	%D%/target.h
