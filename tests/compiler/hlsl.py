"""vkd3d-compiler's flags for HLSL, and its search for included files."""
from harness import COMPILER, check, check_equal, check_valid, finish, new_folder, output_of, run

FOLDER = new_folder()


def write(name, text):
    (FOLDER / name).parent.mkdir(parents=True, exist_ok=True)
    (FOLDER / name).write_text(text)
    return FOLDER / name


def preprocess(*arguments, **options):
    lines = output_of(COMPILER, "-E", *arguments, **options).decode().splitlines()
    return " ".join(line for line in lines if not line.startswith("#")).split()


def test_macros():
    check_equal(preprocess("-DA", "-D", "B=two", "-DC=", stdin=b"A B C D"), ["1", "two", "D"])
    check_equal(preprocess(stdin=b""), [])


def test_includes():
    write("src/sub/first.h", '#include "sibling.h"\n#include "top.h"\n')
    write("src/sub/sibling.h", "beside_includer\n")
    write("src/sibling.h", "wrong\n")
    write("src/top.h", "beside_main\n")
    write("src/both.h", "near\n")
    write("one/both.h", "far\n")
    write("two/both.h", "wrong\n")
    write("two/only.h", "second_folder\n")
    main = write("src/main.hlsl", '#include "sub\\first.h"\n#include "both.h"\n#include <both.h>\n#include "only.h"\n')
    check_equal(preprocess(main, "-I", FOLDER / "one", f"-I{FOLDER}/two/"),
                ["beside_includer", "beside_main", "near", "far", "second_folder"])
    check_equal(preprocess(stdin=b'#include "src/top.h"\n', cwd=FOLDER), ["beside_main"])
    done = run(COMPILER, "-E", main)
    check(done.returncode == 1 and "main.hlsl:4:" in done.errors and "only.h" in done.errors, done.errors)


def test_compiling():
    source = write("batch/two.hlsl", """float4x4 m;
            float4 main(float4 p : POSITION) : SV_Position { return mul(m, p); }
            float4 old() : COLOR { return 1; }""")
    bytecode = output_of(COMPILER, "-p", "vs_5_0", source)
    check(bytecode.startswith(b"DXBC"))
    check_valid("through a container", output_of(COMPILER, stdin=bytecode))
    check_valid("directly", output_of(COMPILER, "-p", "vs_5_0", "-b", "spirv-binary", source))
    check_equal(output_of(COMPILER, "-p", "vs_5_0", "--matrix-storage-order=column", source), bytecode)
    row_major = source.read_text().replace("float4x4", "row_major float4x4").encode()
    listing = "-p", "vs_5_0", "-b", "d3d-asm"
    check(output_of(COMPILER, *listing, source) != output_of(COMPILER, *listing, stdin=row_major))
    check_equal(output_of(COMPILER, *listing, "--matrix-storage-order=row", source), output_of(COMPILER, *listing, stdin=row_major))

    check_equal(run(COMPILER, "-p", "ps_5_0", "-e", "old", source).returncode, 1)
    check(b"SV_TARGET" in output_of(COMPILER, "-p", "ps_5_0", "-e", "old", "--semantic-compat-map", source).upper())
    output_of(COMPILER, "-p", "vs_5_0", "-o", FOLDER / "out", source.parent)
    check_equal((FOLDER / "out/two.dxbc").read_bytes(), bytecode)


test_macros()
test_includes()
test_compiling()
finish()
