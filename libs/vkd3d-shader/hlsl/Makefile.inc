vkd3d_sources += \
	%D%/compiler.h \
	%D%/d3dbc/backend.h \
	%D%/d3dbc/check.c \
	%D%/d3dbc/constant_table.c \
	%D%/d3dbc/copies.c \
	%D%/d3dbc/d3dbc.c \
	%D%/d3dbc/flatten.c \
	%D%/d3dbc/instructions.c \
	%D%/d3dbc/integers.c \
	%D%/d3dbc/level_9.c \
	%D%/d3dbc/literals.c \
	%D%/d3dbc/lower.c \
	%D%/d3dbc/operands.c \
	%D%/d3dbc/semantics.c \
	%D%/d3dbc/shader.c \
	%D%/d3dbc/switches.c \
	%D%/d3dbc/tokens.c \
	%D%/d3dbc/uniforms.c \
	%D%/d3dbc/writer.h \
	%D%/effects/bytecode.c \
	%D%/effects/expression.c \
	%D%/effects/expression.h \
	%D%/effects/literals.c \
	%D%/effects/operations.c \
	%D%/effects/shaders.c \
	%D%/effects/states.c \
	%D%/effects/states_4.c \
	%D%/effects/techniques.c \
	%D%/effects/tree.h \
	%D%/effects/types_2.c \
	%D%/effects/types_4.c \
	%D%/effects/values.c \
	%D%/effects/variables.c \
	%D%/effects/version_2.c \
	%D%/effects/version_4.c \
	%D%/effects/version_4.h \
	%D%/effects/writer.c \
	%D%/effects/writer.h \
	%D%/fold.c \
	%D%/hlsl.c \
	%D%/hlsl.h \
	%D%/identities.c \
	%D%/interface/attributes.c \
	%D%/interface/bindings.c \
	%D%/interface/entry.c \
	%D%/interface/semantics.c \
	%D%/ir.c \
	%D%/ir.h \
	%D%/lines.c \
	%D%/lines.h \
	%D%/messages.c \
	%D%/ops.def \
	%D%/output/container.c \
	%D%/output/declarations.c \
	%D%/output/instructions.c \
	%D%/output/reflection.c \
	%D%/output/statistics.c \
	%D%/output/writer.h \
	%D%/passes/branches.c \
	%D%/passes/check.c \
	%D%/passes/dead_code.c \
	%D%/passes/fuse.c \
	%D%/passes/jumps.c \
	%D%/passes/loops.c \
	%D%/passes/lower.c \
	%D%/passes/memory.c \
	%D%/passes/memory.h \
	%D%/passes/merge.c \
	%D%/passes/registers.c \
	%D%/passes/rewrite.c \
	%D%/passes/specialise.c \
	%D%/passes/specialiser.h \
	%D%/profile.c \
	%D%/profile.h \
	%D%/program.h \
	%D%/root_signature.c \
	%D%/root_signature.h \
	%D%/syntax/access.c \
	%D%/syntax/buffers.c \
	%D%/syntax/calls.c \
	%D%/syntax/conversions.c \
	%D%/syntax/declarations.c \
	%D%/syntax/elementwise.c \
	%D%/syntax/functions.c \
	%D%/syntax/interfaces.c \
	%D%/syntax/intrinsics.c \
	%D%/syntax/literals.c \
	%D%/syntax/methods.c \
	%D%/syntax/names.c \
	%D%/syntax/operators.c \
	%D%/syntax/places.c \
	%D%/syntax/specifiers.c \
	%D%/syntax/statements.c \
	%D%/syntax/structures.c \
	%D%/syntax/syntax.h \
	%D%/syntax/tessellation.c \
	%D%/syntax/textures.c \
	%D%/syntax/variables.c \
	%D%/transform.c \
	%D%/types.c \
	%D%/types.h \
	%D%/view.c

generated_library_sources += %D%/syntax/lexer.yy.c %D%/syntax/parser.tab.c %D%/syntax/parser.tab.h
BUILT_SOURCES += %D%/syntax/parser.tab.h
EXTRA_DIST += %D%/syntax/lexer.l %D%/syntax/parser.y

%D%/syntax/parser.tab.c: %D%/syntax/parser.y
	$(AM_V_GEN)$(MKDIR_P) %D%/syntax && $(BISON) -d -o $@ $(srcdir)/%D%/syntax/parser.y

%D%/syntax/parser.tab.h: %D%/syntax/parser.tab.c ;

%D%/syntax/lexer.yy.c: %D%/syntax/lexer.l
	$(AM_V_GEN)$(MKDIR_P) %D%/syntax && $(FLEX) -o $@ $(srcdir)/%D%/syntax/lexer.l

TESTS += tests/hlsl-compiler/malformed.py tests/hlsl-compiler/root_signature.py
EXTRA_DIST += tests/hlsl-compiler/malformed.py tests/hlsl-compiler/root_signature.py
