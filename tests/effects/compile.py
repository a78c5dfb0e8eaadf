"""HLSL to effects: the listing must say what the source says. listing.py holds that to the format, word by word."""
import re
import struct

from harness import COMPILER, TESTS, check, check_equal, finish, output_of, run

SOURCES = {version: (TESTS / f"fuzz/seeds/hlsl/effect-{version}.hlsl").read_bytes() for version in (2, 4)}
# "..." stands for anything.
EFFECT_2 = """shared float4 tint : COLOR < string label = "Tint"; int steps = 3; > = {0.5, 1, 2, 4};
float2x3 grid = {1, 2, 3, 4, 5, 6};
struct { bool on; int2 size; } lights[2] = {{true, {1, 2}}, {false, {3, 4}}};
texture2D picture;
sampler smooth = sampler_state { Texture = <picture>; MagFilter = LINEAR; AddressU = CLAMP; };
PixelShader shaders[2] = {asm { ps_2_0 def c0, 2, ... texld ... }, asm { ps_3_0 ... texld ... c0.x ... }};
int choice = 0;
technique first < float version = 1.5; > {
pass one { FillMode = WIREFRAME; PointSize = 2.5; TextureFactor = 0xffff0000; PixelShader = <shaders[1]>; }
pass two { PointSize = eval ( // c0: tint mul ... c0.y, (3l) ... );
PixelShader = shaders[eval ( // c0: choice ... )]; VertexShader = 0; } }"""
EFFECT_4 = """cbuffer frame : register(b3) // 32 bytes
{ float2 pair : packoffset(c1.z) = {0.5, 2}; // at 24 int choice : packoffset(c0.x); // at 0 }
cbuffer pooled // 16 bytes { float4 common; // at 0 }
Texture2D picture < String file = "a.dds"; >;
SamplerState smooth { Filter = MIN_MAG_MIP_LINEAR; AddressU = CLAMP; MaxLOD = eval ( // c0: pair add ... (1) ... ); };
BlendState blend { BlendEnable[1] = TRUE; SrcBlend[0] = SRC_ALPHA; ...};
PixelShader shaders[2] = {asm { ps_4_0 ... cb3[1].z, l(3) ... }, NULL}; ...
first { pass one { PixelShader = shaders[...choice...];
AB_BlendFactor = {1, 2, 3, 4}; AB_SampleMask = 255; BlendState = blend; VertexShader = NULL; } }"""


def compile_effect(source, profile, *options):
    return output_of(COMPILER, "-x", "hlsl", "-p", profile, *options, stdin=source)


def check_listing(source, profile, expected):
    listing = output_of(COMPILER, stdin=compile_effect(source, profile)).decode()
    text = re.sub(r"(\.\d+?)0*\b|(\.0+)(?=l)", lambda match: match[0].rstrip("0").rstrip("."), " ".join(listing.split()))
    pattern = ".*".join(map(re.escape, " ".join(f"// {profile} {expected}".split()).split("...")))
    check(re.match(pattern, text) and "dropped" not in text, text)


def check_refused(source, profile, text):
    done = run(COMPILER, "-x", "hlsl", "-p", profile, stdin=source.encode())
    check(done.returncode == 1 and text in done.errors, f"{source}: {done.errors}")


check_listing(SOURCES[2], "fx_2_0", EFFECT_2)
for profile in ("fx_4_0", "fx_4_1", "fx_5_0"):
    check_listing(SOURCES[4], profile, EFFECT_4)

# The header counts buffers, their variables and objects: the effect's own, and then those of its pool.
for profile, options, counts in [("fx_4_0", [], (2, 3, 4, 0, 0, 0)),
                                 ("fx_4_0", ["--child-effect"], (1, 2, 4, 1, 1, 0)),
                                 ("fx_4_1", ["--fx-include-empty-buffers"], (4, 3, 4, 0, 0, 0)),
                                 ("fx_5_0", ["--child-effect", "--fx-include-empty-buffers"], (2, 3, 4, 0, 0, 0))]:
    check_equal(struct.unpack_from("<6I", compile_effect(SOURCES[4], profile, *options), 4), counts)

SHADER = "float4 f() : COLOR { return 0; }"
check_refused("float x;", "fx_2_0", "technique")
check_refused("technique t { pass { Colour = 1; } }", "fx_2_0", '"Colour"')
check_refused(SHADER + "technique t { pass { VertexShader = compile ps_2_0 f(); } }", "fx_2_0", "wrong stage")
check_refused(SHADER + "technique t { pass { PixelShader = compile ps_4_0 f(); } }", "fx_2_0", "cannot hold")
check_refused("RWBuffer<uint> u; technique10 t { }", "fx_4_0", "needs fx_5_0")
finish()
