"""The runner's own behaviour: what it prints and returns for wrong values, bad files, marks and missing DXIL."""
import re
import shutil
import struct

from harness import BUILD, TESTS, check, check_equal, finish, new_folder, run, skip

RUNNER = BUILD / "tests/shader_runner/shader_runner"
SUITE = TESTS / "hlsl"
NO_COMPILERS = {"DXC": "/nonexistent/dxc", "GLSLANG": "/nonexistent/glslang"}
# A 2 by 2 target whose pixels hold their positions.
SAMPLE = (SUITE / "sysval-position.shader_test").read_text()
SHADERS = SAMPLE[:SAMPLE.index("[test]")]
FIRST_COMMAND = SHADERS.count("\n") + 2


def run_file(contents, *options, env=None, stored=SUITE / "dxil"):
    path = new_folder() / "case.shader_test"
    path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
    return run(RUNNER, "--sm-min", "6.0", "--dxil", stored, *options, path, env={**NO_COMPILERS, **(env or {})})


def expect(done, status, *fragments):
    check(done.returncode == status and all(fragment in done.text for fragment in fragments),
          f"expected status {status} and {fragments}, but got {done.returncode}:\n{done.text}{done.errors}")


def run_commands(*commands, options=()):
    return run_file(SHADERS + "[test]\n" + "\n".join(commands), *options)


def test_malformed_files():
    for text, line, cause in [
        ("", 0, "no sections"),
        ("% comment\ndraw quad\n", 2, "Expected a section"),
        ("[pixel shader]\n[numthreads(1, 1, 1)]\n[tset]\n", 3, "[tset] is not a known section"),
        ("[pixel shader fial]\n", 1, 'Expected "]", but found "fial]"'),
        ("[require]\nshader model > 4\n", 2, 'Expected ">="'),
        ("[require]\nwave-opps\n", 2, "wave-ops"),
        ("[require]\nskip(glslang)\n", 2, "the reason"),
        ("[srv 0]\nformat r33-float\n", 2, "r32-float"),
        ("[srv 64]\n", 1, "from 0 to 63"),
        ("[srv 0]\n1 2\n", 1, "has no size"),
        ("[srv 0]\nsize (2d, 2)\n", 2, 'Expected ","'),
        ("[srv 0]\nsize (2d, 2, 2)\nlevels 3\n", 1, "too small for 3 levels"),
        ("[uav 0]\nformat r32-uint\nsize (buffer, 2)\n1 2.5\n", 4, 'Expected an integer, but found "2.5"'),
        ("[uav 0]\nformat r32-uint\nsize (buffer, 1)\n4294967296\n", 4, "does not fit in 32 bits"),
        ("[uav 0]\nsize (buffer, 1)\n1,5\n", 3, "Expected a number"),
        ("[rtv 0]\nsize (buffer, 4)\n", 1, "needs a texture's size"),
        ("[scene 0]\ntriangles 1 2 3\n", 2, "multiple of 9"),
        ("[test]\n\ndraw quads\n", 3, "triangle list"),
        ("[test]\ndispatch 1 1\n", 2, "the line ends"),
        ("[test]\nif(sm=6) draw quad\n", 2, "is not a condition"),
        ("[test]\nprobe (0, 0) f32(1, 2\n", 2, 'Expected ")"'),
        ("[test]\nprobe (2, 2, 1, 1) f32(1)\n", 2, "is empty"),
        ("[require]\nshader model < 2.0\n[test]\nnonsense\n", 4, "nonsense"),
        ("[test]\n".encode("utf-16"), 1, "UTF-8"),
    ]:
        expect(run_file(text, "--compile-only"), 1, f"case.shader_test:{line}: ", cause)
    expect(run(RUNNER, "--compile-only", "absent.shader_test"), 1, "absent.shader_test: No such file")
    expect(run(RUNNER, "--sm-min", "six", "x"), 2, '"six" is not a shader model')


def test_stored_dxil():
    changed = SAMPLE.replace("return position;", "return position * 2;")
    expect(run_file(changed, "--compile-only"), 1, "is missing", "make update-dxil")
    expect(run_file(SAMPLE.replace("[require]", "[require]\ndxc: -Od"), "--compile-only"), 1, "is missing")

    # A stand-in for DXC, which refuses a shader that says so and otherwise gives its arguments as output.
    folder, store = new_folder(), new_folder() / "dxil"
    dxc = folder / "dxc"
    dxc.write_text('#!/bin/sh\nall="$*"\nshift $(($# - 2))\n'
                   'if grep -q wrong "$2"; then echo "error: wrong"; exit 1; fi\necho "$all" >"$1"\n')
    dxc.chmod(0o755)
    text = "[require]\nshader model >= 6.2\nnative-16-bit\n[pixel shader]\nright\n[vertex shader fail]\nwrong\n"
    expect(run_file(text, "--compile-only", "--no-dxc", env={"DXC": str(dxc)}, stored=store), 1, "is missing")
    expect(run_file(text, "--compile-only", "--save-dxil", store, env={"DXC": str(dxc)}, stored=store), 0, "2 passed")
    check_equal(sorted(entry.suffix for entry in store.iterdir()), [".dxil", ".refused"])
    check({"-Tps_6_2", "-enable-16bit-types"} <= set(next(store.glob("*.dxil")).read_text().split()))
    expect(run_file(text, "--compile-only", stored=store), 0, "2 passed")
    expect(run_file(text.replace(" fail", ""), "--compile-only", stored=store), 1, ":6: FAILED", "error: wrong")
    expect(run_file(text.replace("[pixel shader", "[pixel shader fail"), "--compile-only", stored=store), 1,
           "Expected the compiler to refuse")


def test_suite_is_whole():
    files = sorted(SUITE.glob("*.shader_test"))
    check_equal(re.findall(r"[\w-]+\.shader_test\b", (SUITE / "Makefile.inc").read_text()),
                [file.name for file in files])
    used = new_folder()
    expect(run(RUNNER, "--interface", "both", "--compile-only", "--no-dxc", "--sm-min", "6.0", "--save-dxil", used,
               *files), 0)
    unused = {entry.name for entry in (SUITE / "dxil").iterdir()} - {entry.name for entry in used.iterdir()}
    check(not unused, f'no test uses {sorted(unused)}; run "make update-dxil"')


def test_spellings():
    tabbed = SHADERS + SAMPLE[len(SHADERS):].replace(" ", "\t")
    for text in SAMPLE.replace("\n", "\r\n"), "\ufeff" + SAMPLE, SAMPLE.replace("\n", " \t\n"), tabbed, SAMPLE.rstrip():
        expect(run_file(text), 0, "5 passed, 0 failed")


def test_probes():
    images = new_folder()
    expect(run_commands("draw quad", "probe (0, 0, 2, 2) f32(0.5)", options=("--save-images", images)), 1,
           f"case.shader_test:{FIRST_COMMAND + 1}: FAILED", "at (1, 0, 0)", "expected (0.5)", "actual   (1.5)")
    image = next(images.iterdir()).read_bytes()
    check_equal((image[:2], struct.unpack_from("<ii", image, 18)), (b"BM", (2, -2)))
    check_equal(list(image[54:]), [64, 128, 128, 0, 64, 128, 255, 0, 64, 255, 128, 0, 64, 255, 255, 0])

    # The value is two floats above 0.5.
    expect(run_commands("draw quad", "probe (0, 0) f32(0.50000012) 2"), 0)
    expect(run_commands("draw quad", "probe (0, 0) f32(0.50000012) 1", "probe (0, 0) f32(nan) 9",
                        "probe (0, 0) f32(-0.5) 9", "probe (0, 0) f32[0.5, 0.5, 0.25, 1, 0]"), 1, "4 failed")
    expect(run_commands("probe (2, 0) f32(0)", "probe uav 3 (0) u32(0)", "dispatch 1 1 1"), 1,
           "outside the resource", "There is no uav 3", "There is no [compute shader]")


def test_untyped_data():
    expect(run_file("[uav 0]\nstride 8\nsize (buffer, 2)\n1.0 1 -2\n[test]\n"
                    "probe uav 0 (0) u32[0x3f800000, 1, 0xfffffffe, 0]\nprobe uav 0 (1) i32(-2, 0)"), 0, "2 passed")
    unsigned = (SUITE / "flow-phi-swap.shader_test").read_text()
    expect(run_file(unsigned.replace("r32-uint", "r32-sint")), 0, "4 passed")


def test_marks():
    wrong, right = "probe (0, 0) f32(9)", "probe (0, 0) f32(0.5)"
    ignored = ["sm<6", "d3d12", "!vulkan", "sm>=6 & msl", "glsl | sm>=6.1", "mvk<9"]
    expect(run_commands("draw quad", *(f"if({condition}) {wrong}" for condition in ignored)), 0, "3 passed")
    held = ["sm>=6", "sm<6.1", "!glslang", "msl & sm<4 | vulkan"]
    expect(run_commands("draw quad", *(f"if({condition}) {wrong}" for condition in held)), 1, "4 failed")
    expect(run_commands("draw quad", "todo " + wrong, "todo(sm>=6) " + right), 0, "1 todo, 1 todo passed")
    expect(run_commands("draw quad", "todo " + right, options=["--strict-todo"]), 1, "marked todo, but passes")
    expect(run_commands("bug(vulkan) draw quad", wrong), 77, "skipped: ", "bug(vulkan)")
    expect(run_file("[require]\nskip(vulkan) For a reason.\n[test]\n" + wrong), 77, "skipped: ", "For a reason.")


def test_reference():
    path = SUITE / "sysval-position.shader_test"
    expect(run(RUNNER, "--reference", path, env=NO_COMPILERS), 1, "name it in GLSLANG")
    if not shutil.which("glslangValidator"):
        skip("reference mode", "glslangValidator is not installed")
        return
    expect(run(RUNNER, "--reference", path), 0, "3 passed")
    expect(run_file(SAMPLE.replace("return position;", "return -position;"), "--reference",
                    env={"GLSLANG": "glslangValidator"}), 1, "FAILED (glslang)", "actual   (-0.5")


test_malformed_files()
test_stored_dxil()
test_suite_is_whole()
if "Running on" in run_file(SAMPLE).text:
    test_spellings()
    test_probes()
    test_untyped_data()
    test_marks()
    test_reference()
else:
    skip("the runner's draws", "there is no Vulkan 1.3 device")
finish()
