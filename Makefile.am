ACLOCAL_AMFLAGS = -I m4

AM_CPPFLAGS = -I$(srcdir)/include -I$(srcdir)/libs -I$(srcdir)/libs/vkd3d-shader -Ilibs/vkd3d-shader -I$(srcdir)/tests \
	-DLIBVKD3D_SHADER_SOURCE -DDXIL_SPV_EXPORT_SYMBOLS
AM_CFLAGS = -std=c11 -Wall -Wextra -Wmissing-prototypes -Wstrict-prototypes -Wshadow -Wvla -fvisibility=hidden

# Each folder's Makefile.inc adds to these.
bin_PROGRAMS =
check_LTLIBRARIES =
check_PROGRAMS =
EXTRA_PROGRAMS =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = ANNOUNCE README README.md autogen.sh docs libs/vkd3d-shader/vkd3d_shader.map scripts
TESTS =
# The core; what only vkd3d's interface needs beside it; and dxil-spirv's interface.
library_sources =
vkd3d_sources =
dxil_spirv_sources =
generated_library_sources =

include tests/Makefile.inc
include programs/vkd3d-compiler/Makefile.inc
include libs/vkd3d-common/Makefile.inc
include libs/vkd3d-shader/api/vkd3d/Makefile.inc
include libs/vkd3d-shader/api/dxil-spirv/Makefile.inc
include libs/vkd3d-shader/base/Makefile.inc
include libs/vkd3d-shader/pipeline/Makefile.inc
include libs/vkd3d-shader/cfg/Makefile.inc
include libs/vkd3d-shader/lower/Makefile.inc
include libs/vkd3d-shader/passes/Makefile.inc
include libs/vkd3d-shader/target/Makefile.inc
include libs/vkd3d-shader/hlsl/Makefile.inc
include libs/vkd3d-shader/hlsl/preprocessor/Makefile.inc
include libs/vkd3d-shader/d3d-asm/Makefile.inc
include libs/vkd3d-shader/ssa/Makefile.inc
include libs/vkd3d-shader/d3dbc/Makefile.inc
include libs/vkd3d-shader/tpf/Makefile.inc
include libs/vkd3d-shader/dxbc/Makefile.inc
include libs/vkd3d-shader/dxil/Makefile.inc
include libs/vkd3d-shader/spirv/Makefile.inc
include libs/vkd3d-shader/spirv-text/Makefile.inc
include libs/vkd3d-shader/vsir/Makefile.inc
include tests/api/Makefile.inc
include tests/cfg/Makefile.inc
include tests/hlsl-compiler/Makefile.inc
include tests/passes/Makefile.inc
include tests/d3dbc/Makefile.inc
include tests/dxil/Makefile.inc
include tests/effects/Makefile.inc
include tests/tpf/Makefile.inc
include tests/vsir/Makefile.inc
include tests/vulkan/Makefile.inc
include tests/shader_runner/Makefile.inc
include tests/fuzz/Makefile.inc
include tests/bench/Makefile.inc
include tests/hlsl/Makefile.inc

# Unit tests link the last two, to reach functions that the shared libraries hide.
noinst_LTLIBRARIES = libcore.la libvkd3d-shader-internal.la libdxil-spirv-internal.la
libcore_la_SOURCES = $(library_sources)
libcore_la_LIBADD = -lm
libdxil_spirv_internal_la_SOURCES = $(dxil_spirv_sources)
libvkd3d_shader_internal_la_SOURCES = $(vkd3d_sources)
nodist_libvkd3d_shader_internal_la_SOURCES = $(generated_library_sources)
CLEANFILES += $(generated_library_sources)
libvkd3d_shader_internal_la_LIBADD = libcore.la

lib_LTLIBRARIES = libvkd3d-shader.la libdxil-spirv-c-shared.la
libvkd3d_shader_la_SOURCES =
libvkd3d_shader_la_LIBADD = libvkd3d-shader-internal.la
libvkd3d_shader_la_LDFLAGS = -no-undefined -version-info 1:0:0
libdxil_spirv_c_shared_la_SOURCES =
libdxil_spirv_c_shared_la_LIBADD = libdxil-spirv-internal.la libcore.la
libdxil_spirv_c_shared_la_LDFLAGS = -no-undefined -version-number 2:68:0
if HOST_WINDOWS
# A DLL is copied beside a program by itself, so it may need no other of MinGW's.
libvkd3d_shader_la_LDFLAGS += -Wc,-static-libgcc
libdxil_spirv_c_shared_la_LDFLAGS += -Wc,-static-libgcc
endif
if HAVE_VERSION_SCRIPT
libvkd3d_shader_la_LDFLAGS += -Wl,--version-script=$(srcdir)/libs/vkd3d-shader/vkd3d_shader.map
endif

vkd3dincludedir = $(includedir)/vkd3d
vkd3dinclude_HEADERS = include/vkd3d_shader.h include/vkd3d_shader_ext.h include/vkd3d_types.h

dxilspirvincludedir = $(includedir)/dxil-spirv
dxilspirvinclude_HEADERS = include/dxil_spirv_c.h

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = libvkd3d-shader.pc dxil-spirv-c-shared.pc

# What goes at vkd3d-proton's subprojects/dxil-spirv; see docs/proton.md.
SUBPROJECT = dxil-spirv
meson-subproject:
	$(AM_V_GEN)$(srcdir)/scripts/meson-subproject "$(SUBPROJECT)" "$(srcdir)" "$(SPIRV_GRAMMAR_DIR)" \
		$(library_sources) $(dxil_spirv_sources) $(vkd3dinclude_HEADERS)

noinst_HEADERS = tests/check.h tests/small_stack.h

# What .ci/lint needs before it can parse the sources.
generated-sources: config.h $(BUILT_SOURCES) $(generated_library_sources)
.PHONY: bench generated-sources meson-subproject
