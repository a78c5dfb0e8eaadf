"""Reads back the reflection data and the signatures. The offsets follow from Microsoft's packing rules."""
import struct

from harness import check, check_equal, check_valid, finish, sections
from support import compile_hlsl


def compiled(source, profile):
    done = compile_hlsl(source, profile)
    check(done.returncode == 0, done.errors)
    return sections(done.stdout)


def string_at(data, offset):
    return data[offset:data.index(b"\0", offset)].decode()


def records(data, offset, count, words):
    rows = [struct.unpack_from(f"<{words}I", data, offset + i * words * 4) for i in range(count)]
    return [(string_at(data, row[0]), *row[1:]) for row in rows]


def read_reflection(data):
    buffer_count, buffers, binding_count, bindings, version = struct.unpack_from("<5I", data)
    variable_words, binding_words = (10 if version & 0xffff >= 0x500 else 6), (10 if version & 0xffff == 0x501 else 8)
    return ({name: (size, records(data, offset, count, variable_words))
             for name, count, offset, size, *_ in records(data, buffers, buffer_count, 6)},
            records(data, bindings, binding_count, binding_words))


def read_signature(data):
    """Gives the name, index, register and mask of each element."""
    return [(name, index, register, masks & 0xf)
            for name, index, _, _, register, masks in records(data, 8, struct.unpack_from("<I", data)[0], 6)]


SOURCE = """
struct Light { float3 direction; float2 range; };
cbuffer Scene : register(b3)
{
    float a; float2 b; float2 c; float d[2]; float e;
    float3x2 columns; row_major float3x2 rows; Light light; int f = 7;
};
cbuffer Unused { float g; };
float h;
Texture2D<uint2> unused : register(t0);
Texture2DArray<float3> layers;
StructuredBuffer<Light> lights;
SamplerComparisonState shadow : register(s5);
float4 main() : SV_Target
{
    return e + h + layers.Load(0).x + lights[1].range.y + layers.SampleCmpLevelZero(shadow, 0, 0);
}"""
for profile in ["ps_4_0", "ps_5_0", "ps_5_1"]:
    data = compiled(SOURCE, profile)["RDEF"]
    buffers, bindings = read_reflection(data)
    check_equal({name: size for name, (size, _) in buffers.items()}, {"$Globals": 16, "Scene": 176, "lights": 20})
    check_equal([variable[:4] for variable in buffers["Scene"][1]], [
        ("a", 0, 4, 0), ("b", 4, 8, 0), ("c", 16, 8, 0), ("d", 32, 20, 0), ("e", 52, 4, 2),
        ("columns", 64, 28, 0), ("rows", 96, 40, 0), ("light", 144, 24, 0), ("f", 168, 4, 0)])
    check_equal(struct.unpack_from("<i", data, buffers["Scene"][1][-1][5]), (7,))
    # The class, base type, rows, columns and elements of "columns".
    check_equal(struct.unpack_from("<5H", data, buffers["Scene"][1][5][4]), (3, 3, 3, 2, 0))
    # The name, D3D_SHADER_INPUT_TYPE and register.
    check_equal([(binding[0], binding[1], binding[5]) for binding in bindings],
                [("shadow", 3, 5), ("layers", 2, 1), ("lights", 5, 2), ("$Globals", 0, 0), ("Scene", 0, 3)])

_, bindings = read_reflection(compiled("""
struct S { float4 colour; };
Texture2D all[] : register(t2, space4);
ConstantBuffer<S> each[3] : register(b1, space9);
float4 main(uint i : I) : SV_Target { return all[NonUniformResourceIndex(i)].Load(0) + each[i].colour; }
""", "ps_5_1")["RDEF"])
check_equal([(b[0], b[5], b[6], b[8]) for b in bindings], [("all", 2, 0, 4), ("each", 1, 3, 9)])

VARYINGS = """struct V { float2 a : A; float4 p : SV_Position; uint b : B; float c : C3; float3 d[2] : D; float e : E; };
V vertex(float2 x : X, float y : Y) { return (V)(x.x + y); }
float4 main(V v) : SV_Target2 { return v.e; }"""
PACKED = [("A", 0, 0, 3), ("C", 3, 0, 4), ("E", 0, 0, 8), ("SV_Position", 0, 1, 15), ("B", 0, 2, 1),
          ("D", 0, 3, 7), ("D", 1, 4, 7)]
pixel = compiled(VARYINGS, "ps_4_0")
vertex = sections(compile_hlsl(VARYINGS, "vs_4_0", "-e", "vertex").stdout)
check_equal(read_signature(pixel["ISGN"]), PACKED)
check_equal(read_signature(vertex["OSGN"]), PACKED)
check_equal(read_signature(vertex["ISGN"]), [("X", 0, 0, 3), ("Y", 0, 1, 1)])
check_equal(read_signature(compiled("void main(uint p : SV_PrimitiveID, uint a : A, uint i : SV_InstanceID) {}",
                                    "ps_4_0")["ISGN"]), [("SV_PrimitiveID", 0, 0, 1), ("SV_InstanceID", 0, 0, 2), ("A", 0, 1, 1)])
check_equal(read_signature(pixel["OSGN"]), [("SV_Target", 2, 2, 15)])

# The instruction count in STAT is that of the listing, and SFI0 names only what is used.
listing = compile_hlsl(SOURCE, "ps_5_0", target="d3d-asm").text.strip().split("\n")[1:]
check_equal(struct.unpack_from("<I", compiled(SOURCE, "ps_5_0")["STAT"])[0],
            len([line for line in listing if not line.startswith("dcl_")]))
check("SFI0" not in compiled(SOURCE, "ps_5_0"))
check_equal(compiled("double d; float4 main() : SV_Target { return d / 3; }", "ps_5_0")["SFI0"], struct.pack("<Q", 0x21))

# A table that is never assigned to is not copied, and only a branch that may part a quad is flattened.
BRANCH = "float u; float4 main(float v : V) : SV_Target {{ float t[] = {{1, 2}}; {} v = ddx(v * v); return t[v]; }}"
for test, is_kept in [("if (v > 0)", False), ("[branch] if (v > 0)", True), ("if (u > 0)", True)]:
    text = compile_hlsl(BRANCH.format(test), target="d3d-asm").text
    check("icb[" in text and "indexableTemp" not in text and ("if_nz" in text) == is_kept, text)
# Flattening must not hide a constant that picks a texture.
compiled("""Texture2D t[2]; SamplerState s;
float4 main(float4 v : V) : SV_Target { int i = 0; if (v.x) { i = 1; v = t[i].Sample(s, v.xy); } return v; }""", "ps_5_0")
check_valid("HLSL to SPIR-V", compile_hlsl(SOURCE, "ps_5_0", target="spirv-binary").stdout)
finish()
