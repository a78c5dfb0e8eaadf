"""The workarounds whose effect only a driver sees, from the command line to the SPIR-V."""
from harness import COMPILER, CORPUS, check, check_equal, check_valid, finish, output_of, run


def text_of(*arguments, stdin=b""):
    return output_of(COMPILER, "-b", "spirv-text", *arguments, stdin=stdin).decode()


def pixel_shader(body, *flags):
    source = f"float4 main(float4 v : V) : SV_Target {{ {body} }}".encode()
    return text_of(*flags, stdin=output_of(COMPILER, "-x", "hlsl", "-p", "ps_5_0", stdin=source))


def test_shading_rate():
    shader = CORPUS / "features/sm64-shading-rate-vs.dxil"
    check("ShadingRate" in text_of(shader))
    check("ShadingRate" not in text_of("--quirk=drop-shading-rate", "--extensions=-shading-rate", shader))


def test_loops():
    body = "while (v.x < v.y) v.x *= v.z; return v;"
    check("DontUnroll" not in pixel_shader(body))
    check("DontUnroll" in pixel_shader(body, "--quirk=keep-loops"))


def test_precision():
    body = "return v.x * v.y;"
    check("NoContraction" not in pixel_shader(body))
    check("NoContraction" in pixel_shader(body, "--quirk=all-precise"))
    body = "precise float x = mad(v.x, v.y, v.z); return x;"
    check("Fma" not in pixel_shader(body))
    check("Fma" in pixel_shader(body, "--quirk=fuse-precise-mad"))


def test_all_at_once():
    for shader in sorted((CORPUS / "game").glob("*.dxil")):
        check_valid(shader.name, output_of(COMPILER, "--quirk=all", shader))


def test_unknown_name():
    done = run(COMPILER, "--quirk=luck")
    check_equal(done.returncode, 1)
    check("luck" in done.errors and "finite-rsq" in done.errors, done.errors)


for test in (test_shading_rate, test_loops, test_precision, test_all_at_once, test_unknown_name):
    test()
finish()
