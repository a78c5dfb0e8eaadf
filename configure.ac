AC_PREREQ([2.69])
dnl The version is that of the vkd3d interface which the library implements.
AC_INIT([vkd3d-shader], [1.17])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar])
AM_SILENT_RULES([yes])

: "${CFLAGS=-O2 -g}"
AC_PROG_CC
AM_PROG_AR
LT_INIT([win32-dll pic-only])

AC_CHECK_HEADERS([spirv/unified1/spirv.h spirv/unified1/GLSL.std.450.h], [],
        [AC_MSG_ERROR([SPIRV-Headers were not found; on Debian, install spirv-headers.])])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
