check_PROGRAMS += %D%/bitstream
tests_dxil_bitstream_LDADD = libvkd3d-shader-internal.la
TESTS += %D%/bitstream
