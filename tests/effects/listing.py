"""Effects and texture shaders to d3d-asm: what the examples hold must come out, and what is broken be refused."""
import re

from effects.examples import EXAMPLES, Pool, container, finish_2, finish_4, stream, words
from harness import COMPILER, TESTS, check, check_equal, finish, output_of, run

EFFECT_2 = r"""// fx_2_0
shared float2 tint[2] : COLOR < string label = "a \"b\"\033"; > = {{1.000000, 2.000000}, {3.000000, 4.000000}};
struct { bool on; int2x1 grid; } light = {true, {7, -1}};
texture2D picture;
sampler smooth = sampler_state { Texture = <picture>; MagFilter = LINEAR; };
technique main { pass first {
    FillMode = WIREFRAME;
    PixelShader = asm {
        preshader // c1 to c2: tint
            add oc0.x, c1.y, (1.500000l)
        ps_2_0 mov oC0, c0 };
    ZEnable = eval ( // c1 to c2: tint
        add oc0.x, c1.y, (1.500000l) );
} }"""
VARIABLES_4 = """
cbuffer frame : register(b3) // 48 bytes
{
    float2 tint : COLOR : packoffset(c0.z) < String label = "Tint"; > = {0.500000, 2.000000}; // at 8
    struct Light { float2 range; // at 0
    } lights[2] = {{{1.000000, 2.000000}}, {{3.000000, 4.000000}}}; // at 16
}
Texture2D picture;
SamplerState smooth[2] = { { AddressU = CLAMP; }, { Texture = picture; }};
"""
TECHNIQUE_4 = """ main { pass first {
    PixelShader = asm { ps_4_0 ret };
    VertexShader = shaders[2];
    GeometryShader = NULL;
    DS_StencilRef = eval ( // c1: tint
        add oc0.x, c1.y, (1.500000) );
} }"""
EXPECTED = {
    "fx_2_0": EFFECT_2,
    "fx_4_0": f"// fx_4_0 {VARIABLES_4} technique10 {TECHNIQUE_4}",
    "fx_5_0": f"// fx_5_0 {VARIABLES_4} fxgroup all {{ technique11 {TECHNIQUE_4} }}",
    "tx_1_0": "tx_1_0 // c1 to c2: tint\n mul r0.zw, (0.250000l), v0.xy\n dot oc0.w, r0, c1[r0.w]",
}

for profile, example in EXAMPLES.items():
    check_equal((TESTS / f"effects/{profile}.fxo").read_bytes(), example)
    # The tool finds both types for itself.
    listing = output_of(COMPILER, stdin=example).decode()
    check_equal(listing.split(), EXPECTED[profile].split())
    coloured = output_of(COMPILER, "--formatting=+colour", stdin=example).decode()
    check_equal(re.sub("\x1b\\[[\\d;]*m", "", coloured), listing)
    check_equal(output_of(COMPILER, "--formatting=-indent", stdin=example).decode(), re.sub("(?m)^ +", "", listing))


def parameter_2(*type_words):
    pool = Pool()
    return finish_2(pool, [words(pool(*type_words), 0, 0, 0)])


def nested_types_4(depth, members):
    """Each structure's members all have the type before it."""
    pool = Pool()
    inner = pool(0, 1, 0, 0, 0, 0, 0x909)
    for _ in range(depth):
        inner = pool(0, 3, 0, 0, 0, 0, members, *[0, 0, 0, inner] * members)
    return finish_4(0xfeff1011, pool, 0, 4, 0, 1, 0, 0, 0, inner, 0, 0, 0, 0, 0, buffers=1)


check(output_of(COMPILER, stdin=nested_types_4(32, 1)).startswith(b"// fx_4_1\n"))
for source_type, source, message in [
    ("fx", words(0xfeff3001), "not an effect"),
    ("fx", container(RDEF=b""), "no FX10 section"),
    ("fx", EXAMPLES["fx_2_0"][:-4], "cut off"),
    ("fx", EXAMPLES["fx_5_0"][:-4], "cut off"),
    ("fx", finish_2(Pool(), [words(400, 0, 0, 0)]), "Offset 400 is outside"),
    ("fx", parameter_2(3, 9, 0, 0, 0), "class cannot be 0x9"),
    ("fx", parameter_2(99, 4, 0, 0, 0), "object's type cannot be 0x63"),
    ("fx", parameter_2(3, 2, 0, 0, 0, 1 << 16, 1 << 16), "rows or columns"),
    ("fx", parameter_2(*[0, 5, 0, 0, 0, 1] * 33), "nest more than 32"),
    ("fx", parameter_2(0, 5, 0, 0, 0xffffffff, 0), "grows too large"),
    ("fx", nested_types_4(33, 1), "nest more than 32"),
    ("fx", nested_types_4(30, 2), "grows too large"),
    ("tx", EXAMPLES["fx_2_0"], "not a texture shader"),
    ("tx", words(0x54580100, 0xffff), "no code"),
    ("tx", stream(0x54580100, words(1, 0x100 << 20 | 5, 0)), "count of components"),
    ("tx", stream(0x54580100, words(1, 0x100 << 20 | 1, 0, 0, 9, 0)), "register table"),
]:
    done = run(COMPILER, "-x", source_type, stdin=source)
    check(done.returncode == 1 and message in done.errors, f"{message}: {done.errors}")
finish()
