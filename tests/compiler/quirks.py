"""The workarounds whose effect only a driver sees, from the command line to the SPIR-V."""
from harness import COMPILER, CORPUS, check, check_equal, check_valid, finish, output_of, run


def text_of(*arguments, stdin=b""):
    return output_of(COMPILER, "-b", "spirv-text", *arguments, stdin=stdin).decode()


def pixel_shader(body, *flags):
    source = f"float4 main(float4 v : V) : SV_Target {{ {body} }}".encode()
    return text_of(*flags, stdin=output_of(COMPILER, "-x", "hlsl", "-p", "ps_5_0", stdin=source))


def test_shading_rate():
    shader = CORPUS / "features/sm64-shading-rate-vs.dxil"
    check("ShadingRateKHR" in text_of(shader))
    check("ShadingRateKHR" not in text_of("--quirk=drop-shading-rate", "--extensions=-shading-rate", shader))
    shader = CORPUS / "features/sm64-shading-rate-ps.dxil"
    check("ShadingRate" in text_of(shader))
    check("ShadingRate" not in text_of("--strip-debug", "--quirk=drop-shading-rate", "--extensions=-shading-rate", shader))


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


def translate_compute(declarations, body, *flags):
    source = f"{declarations} RWBuffer<uint> u : register(u1); [numthreads(1, 1, 1)] void main() {{ {body} }}"
    bytecode = output_of(COMPILER, "-x", "hlsl", "-p", "cs_5_1", stdin=source.encode())
    return run(COMPILER, "-b", "spirv-text", *flags, stdin=bytecode)


def check_refused(done, cause):
    check(done.returncode == 1 and cause in done.errors, f"expected {cause}: {done.errors}")


def test_ags():
    magic = "RWByteAddressBuffer magic : register(u0, space2147420894);"
    call = "uint x; magic.InterlockedCompareExchange({}, 0, 0, x); u[0] = x;"
    check_equal(translate_compute(magic, call.format("0x50000003")).text.count("DescriptorSet"), 1)
    # A product of bytes, and a matrix of another shape.
    for address in ("0x51000c28", "0x50010631"):
        check_refused(translate_compute(magic, call.format(address)), "WaveMatrix")
    check_refused(translate_compute(magic, call.format("0x5000001f")), "ShaderClock")
    # No magic code, no constant, a first phase alone, a last phase alone, a matrix's result alone, a load with no place.
    for address in ("3", "u[1]", "0x50000118", "0x52000118", "0x52000028", "0x51000629"):
        check_refused(translate_compute(magic, call.format(address)), "AGS")
    check_refused(translate_compute(magic, "u[0] = magic.Load(0);"), "AGS")


def test_nvapi():
    magic = "struct record { uint opcode; uint rest[63]; }; RWStructuredBuffer<record> magic : register(u7, space2);"
    call = "uint i = magic.IncrementCounter(); magic[i].opcode = {}; u[0] = magic.IncrementCounter();"
    check("Atomic" in translate_compute(magic, call.format(8)).text)
    check_equal(translate_compute(magic, call.format(8), "--nvapi=2:7").text.count("DescriptorSet"), 1)
    check_refused(translate_compute(magic, call.format(28), "--nvapi=2:7"), "NvFootprint")
    check_refused(translate_compute(magic, call.format(86), "--nvapi=2:7"), "NvRt")
    check_refused(translate_compute(magic, call.format(85), "--nvapi=2:7"), "hit objects")
    # A shuffle without arguments, and no constant.
    for opcode in ("1", "u[1]"):
        check_refused(translate_compute(magic, call.format(opcode), "--nvapi=2:7"), "NVAPI")
    check_refused(translate_compute(magic, "u[0] = magic[0].opcode;", "--nvapi=2:7"), "NVAPI")


def test_unknown_name():
    done = run(COMPILER, "--quirk=luck")
    check_equal(done.returncode, 1)
    check("luck" in done.errors and "finite-rsq" in done.errors, done.errors)


for test in (test_shading_rate, test_loops, test_precision, test_all_at_once, test_ags, test_nvapi, test_unknown_name):
    test()
finish()
