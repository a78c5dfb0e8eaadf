if HAVE_VULKAN
check_LTLIBRARIES += libtest-vulkan.la
libtest_vulkan_la_CPPFLAGS = -I$(srcdir)/tests
libtest_vulkan_la_LIBADD = $(VULKAN_LIBS)
libtest_vulkan_la_SOURCES = \
	%D%/device.c \
	%D%/device.h \
	%D%/draw.c \
	%D%/pipeline.c \
	%D%/pipeline.h \
	%D%/reflect.c \
	%D%/reflect.h \
	%D%/resource.c \
	%D%/resource.h \
	%D%/scene.c \
	%D%/trace.c
endif
