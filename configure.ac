AC_PREREQ([2.69])
dnl The version is that of the vkd3d interface which the library implements.
AC_INIT([vkd3d-shader], [2.2])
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

dnl The disassembler's tables are generated from the JSON grammar that comes with those headers.
AC_PROG_CPP
AC_ARG_VAR([SPIRV_GRAMMAR_DIR], [the folder that holds spirv.core.grammar.json])
AS_IF([test -z "$SPIRV_GRAMMAR_DIR"], [SPIRV_GRAMMAR_DIR=`echo '#include <spirv/unified1/spirv.h>' | $CPP $CPPFLAGS - \
        | sed -n 's|^#.*"\(.*\)/spirv\.h".*|\1|p' | sed 1q`])
AS_IF([test -f "$SPIRV_GRAMMAR_DIR/spirv.core.grammar.json"], [],
        [AC_MSG_ERROR([spirv.core.grammar.json is not in "$SPIRV_GRAMMAR_DIR"; set SPIRV_GRAMMAR_DIR.])])
AM_PATH_PYTHON([3.9])

dnl The HLSL parser is re-entrant, which POSIX yacc and lex cannot give.
AC_CHECK_PROG([BISON], [bison], [bison])
AC_CHECK_PROG([FLEX], [flex], [flex])
AS_IF([test -z "$BISON" || test -z "$FLEX"], [AC_MSG_ERROR([bison and flex are needed; on Debian, install both.])])

AS_CASE([$host_os], [mingw*], [windows=yes], [windows=no])
AM_CONDITIONAL([HOST_WINDOWS], [test $windows = yes])
AS_IF([test $windows = no], [PTHREAD_LIBS=-pthread DL_LIBS=-ldl])
AC_SUBST([PTHREAD_LIBS])
AC_SUBST([DL_LIBS])

AC_CACHE_CHECK([whether the linker takes a version script], [vkd3d_cv_version_script],
        [saved_LDFLAGS=$LDFLAGS
        LDFLAGS="$LDFLAGS -Wl,--version-script=conftest.map"
        echo 'TEST { global: main; };' >conftest.map
        AC_LINK_IFELSE([AC_LANG_PROGRAM()], [vkd3d_cv_version_script=yes], [vkd3d_cv_version_script=no])
        LDFLAGS=$saved_LDFLAGS])
AM_CONDITIONAL([HAVE_VERSION_SCRIPT], [test $windows = no && test $vkd3d_cv_version_script = yes])

dnl Only the tests use Vulkan.
AC_CHECK_HEADER([vulkan/vulkan.h], [AC_CHECK_LIB([vulkan], [vkCreateInstance], [VULKAN_LIBS=-lvulkan])])
AS_IF([test -n "$VULKAN_LIBS"], [AC_DEFINE([HAVE_VULKAN], [1], [Define if tests can link to the Vulkan loader.])],
        [AC_MSG_WARN([Vulkan was not found, so no test will execute a shader; on Debian, install libvulkan-dev.])])
AM_CONDITIONAL([HAVE_VULKAN], [test -n "$VULKAN_LIBS"])
AC_SUBST([VULKAN_LIBS])

AC_CONFIG_FILES([Makefile libvkd3d-shader.pc dxil-spirv-c-shared.pc])
AC_OUTPUT
