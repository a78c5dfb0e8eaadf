EXTRA_DIST += %D%/behaviour.py

if HAVE_VULKAN
if !HOST_WINDOWS
check_PROGRAMS += %D%/shader_runner
TESTS += %D%/behaviour.py
%C%_shader_runner_CPPFLAGS = -I$(srcdir)/include -I$(srcdir)/libs -I$(srcdir)/tests \
	-D_POSIX_C_SOURCE=200809L
%C%_shader_runner_LDADD = libtest-vulkan.la libvkd3d-shader.la libdxil-spirv-c-shared.la
%C%_shader_runner_SOURCES = \
	libs/vkd3d-common/arena.c \
	libs/vkd3d-common/string_buffer.c \
	%D%/bind.c \
	%D%/compile.c \
	%D%/condition.c \
	%D%/direct3d9.c \
	%D%/dxil_store.c \
	%D%/files.c \
	%D%/files.h \
	%D%/launch.c \
	%D%/main.c \
	%D%/parse_command.c \
	%D%/parse_resource.c \
	%D%/parse_script.c \
	%D%/parser.c \
	%D%/parser.h \
	%D%/probe.c \
	%D%/proton.h \
	%D%/proton_bind.c \
	%D%/proton_translate.c \
	%D%/resources.c \
	%D%/run.c \
	%D%/runner.h \
	%D%/script.h \
	%D%/translate.c
endif
endif
