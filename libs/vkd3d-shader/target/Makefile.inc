library_sources += \
	%D%/layout.h \
	%D%/quirks.h \
	%D%/target.h
