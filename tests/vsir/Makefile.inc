check_PROGRAMS += %D%/text
TESTS += %D%/text
tests_vsir_text_LDADD = tests/cfg/libgraphs.la
