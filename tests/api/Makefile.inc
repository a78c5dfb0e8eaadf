# These link to the shared library, as a caller does.
api_tests = \
	%D%/container \
	%D%/root_signature \
	%D%/signature

check_PROGRAMS += $(api_tests)
TESTS += $(api_tests)
EXTRA_DIST += %D%/support.h

%C%_container_LDADD = libvkd3d-shader.la
%C%_root_signature_LDADD = libvkd3d-shader.la
%C%_signature_LDADD = libvkd3d-shader.la
