"""Sources and includes as people save them on Windows."""
from harness import COMPILER, check, check_equal, finish, new_folder, run
from support import compile_hlsl


def compile_tree(files, *options):
    folder = new_folder()
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode("latin-1"))
    return run(COMPILER, "-p", "ps_5_0", *options, "main.hlsl", cwd=folder)


def returning(value):
    return f"float4 main() : SV_Target {{ return {value}; }}\n"


def check_gives(files, value, *options):
    done = compile_tree(files, *options)
    check(done.stdout == compile_hlsl(returning(value)).stdout != b"", f"{files}: {done.errors}")


for ending in "\0" * 7, "\x1a", "\r\n\x1aleft over\0\x01", "\0\x1a":
    check_gives({"main.hlsl": returning(1) + ending}, 1)
    check_gives({"main.hlsl": '#include "a.h"\n' + returning("A"), "a.h": "#define A 2" + ending}, 2)

check_gives({"main.hlsl": ("// one\n#define A \\\n5\n" + returning("A")).replace("\n", "\r")}, 5)
check_gives({"main.hlsl": '#include "common\\lighting.hlsli"\n' + returning("A"), "Common/Lighting.hlsli": "#define A 3"}, 3)
check_gives({"main.hlsl": '#include "a.h"\n' + returning("A"), "A.h": "#define A 1", "a.h": "#define A 2"}, 2)

# Copies of a header are different files, and its other names are not.
ALL = '#pragma once\n#include "impl.h"\n'
TWINS = {"a/all.h": ALL, "b/all.h": ALL, "a/impl.h": "static float a = 1;", "b/impl.h": "static float b = 2;"}
check_gives({**TWINS, "main.hlsl": '#include "a/all.h"\n#include "b/all.h"\n' + returning("a + b")}, 3)
check_gives({**TWINS, "a/x.h": '#include "all.h"', "b/x.h": '#include "all.h"',
             "main.hlsl": '#include "a/x.h"\n#include "b/x.h"\n' + returning("a + b")}, 3)
check_gives({**TWINS, "main.hlsl": '#include "a/all.h"\n#include "b/../A/ALL.h"\n#include <all.h>\n' + returning("a")},
            1, "-I", "a")
check_gives({"main.hlsl": '#pragma once\n#include "main.hlsl"\n' + returning(4)}, 4)

done = compile_tree({"main.hlsl": '\n#include "a/x.h"', "a/x.h": '#include "y.h"', "a/y.h": '#include "z.h"'}, "-I", "b")
check_equal(done.returncode, 1)
check('y.h:1:2: E4002: Failed to open "z.h". Included from a/x.h:1, from main.hlsl:2.' in done.errors, done.errors)
check('tried "a/z.h", "z.h", "b/z.h".' in done.errors, done.errors)

for character, name in [("\xc2\xa0", "U+00A0 (no-break space)"), ("\xe2\x88\x92", "U+2212"), ("\xa0", "0xA0"),
                        ("\x01", "U+0001"), ("@", "'@'"), ('"', "not closed")]:
    done = compile_tree({"main.hlsl": returning(character + "1")})
    check(done.returncode == 1 and "main.hlsl:1:36: E5000: " in done.errors and name in done.errors, done.errors)
finish()
