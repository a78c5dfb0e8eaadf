# These link to the shared library, as a caller does.
api_tests = \
	%D%/bindings \
	%D%/compile \
	%D%/container \
	%D%/converter \
	%D%/d3dbc \
	%D%/device \
	%D%/environment \
	%D%/game_options \
	%D%/hlsl_options \
	%D%/host_state \
	%D%/newer_caller \
	%D%/pdb \
	%D%/root_signature \
	%D%/scan \
	%D%/scanned_bindings \
	%D%/signature \
	%D%/target \
	%D%/threads

check_PROGRAMS += $(api_tests)
TESTS += $(api_tests)
EXTRA_DIST += %D%/shaders %D%/spirv_view.h %D%/support.h %D%/translation.h
EXTRA_DIST += tests/d3d12/debian_programs.py tests/d3d12/device.h tests/d3d12/forwarder.py
EXTRA_DIST += tests/d3d12/pipelines.c tests/d3d12/shaders

%C%_bindings_LDADD = libvkd3d-shader.la
%C%_compile_LDADD = libvkd3d-shader.la
%C%_container_LDADD = libvkd3d-shader.la
%C%_converter_LDADD = libvkd3d-shader.la libdxil-spirv-c-shared.la
%C%_d3dbc_LDADD = libvkd3d-shader.la
%C%_device_LDADD = libvkd3d-shader.la
%C%_environment_LDADD = libvkd3d-shader.la
%C%_game_options_LDADD = libvkd3d-shader.la libdxil-spirv-c-shared.la
%C%_hlsl_options_LDADD = libvkd3d-shader.la
%C%_host_state_LDADD = libvkd3d-shader.la -lm
%C%_newer_caller_LDADD = libvkd3d-shader.la
%C%_pdb_LDADD = libvkd3d-shader.la libdxil-spirv-c-shared.la
%C%_root_signature_LDADD = libvkd3d-shader.la
%C%_scan_LDADD = libvkd3d-shader.la
%C%_scanned_bindings_LDADD = libvkd3d-shader.la
%C%_signature_LDADD = libvkd3d-shader.la
%C%_target_LDADD = libvkd3d-shader.la
%C%_threads_LDADD = libvkd3d-shader.la libdxil-spirv-c-shared.la $(PTHREAD_LIBS)

api-tests: $(api_tests:=$(EXEEXT))
.PHONY: api-tests

if HAVE_VULKAN
check_PROGRAMS += %D%/execute
TESTS += %D%/execute
%C%_execute_CPPFLAGS = -I$(srcdir)/include -I$(srcdir)/tests
%C%_execute_LDADD = libtest-vulkan.la libvkd3d-shader.la -lm
endif
