"""What a caller of shader models 1 to 3 and of feature level 9 relies on: registers, tables and refusals."""
import struct

from d3dbc_support import constant_entries, constant_table, level_9_parts, listing, registers_after, string_at
from harness import check, check_equal, finish, sections
from support import compile_hlsl

FLOAT, BOOL, INT = 0, 1, 2


def compiled(source, profile, target="d3dbc"):
    done = compile_hlsl(source, profile, target=target)
    check(done.returncode == 0 and not done.errors, done.errors)
    return done.stdout


def test_constant_table():
    """As in fxc, register() comes first and the rest follow from the longest down. What is unused has no entry."""
    tokens = compiled("""float one = 2; float unused; int2 pair = {3, -4}; float3x2 columns; row_major float3x2 rows;
        float4 fixed : register(c1); float4 many[6]; bool flag : register(b3); samplerCUBE cube; sampler s : register(s0);
        float4 main(uniform float scale) : COLOR
        {
            return one + pair.y + columns[0][1] + rows[2][0] + fixed + many[3] + flag + texCUBE(cube, 1) * tex2D(s, scale);
        }""", "ps_3_0")
    check_equal(constant_table(tokens), {
        "fixed": ("c", 1, 1), "many": ("c", 2, 4), "rows": ("c", 6, 3), "columns": ("c", 9, 2), "one": ("c", 0, 1),
        "pair": ("c", 11, 1), "$scale": ("c", 12, 1), "flag": ("b", 3, 1), "s": ("s", 0, 1), "cube": ("s", 1, 1)})
    table, entries = constant_entries(tokens)
    details = {string_at(table, entry[0]): entry[-2:] for entry in entries}
    # D3DXPARAMETER_CLASS, D3DXPARAMETER_TYPE, rows, columns and elements.
    for name, expected in {"one": (0, 3, 1, 1, 1), "pair": (1, 2, 1, 2, 1), "rows": (2, 3, 3, 2, 1),
                           "columns": (3, 3, 3, 2, 1), "many": (1, 3, 1, 4, 6), "cube": (4, 14, 1, 1, 1)}.items():
        check_equal(struct.unpack_from("<5H", table, details[name][0]), expected)
    check_equal(struct.unpack_from("<2f", table, details["pair"][1]), (3, -4))
    check_equal(details["fixed"][1], 0)


def test_scalar_outputs():
    """Direct3D 9's assembler gives them a full mask."""
    code = listing(compiled("""float4 main(float4 p : POSITION, out float fog : FOG, out float size : PSIZE) : POSITION
        { fog = p.x; size = p.y * p.z; return p; }""", "vs_2_0"))
    result = registers_after(code, {"v0": [1, 2, 3, 4]})
    check_equal((result["oFog0"], result["oPts0"]), ([1] * 4, [6] * 4))


def test_level_9_vertex():
    container = compiled("""cbuffer B : register(b2) { float4 unused; float2 size; int count; bool flag; };
        float4 main(float4 p : P, out float2 a : A, out float2 b : B) : SV_Position
        {
            a = size * count;
            b = flag ? p.xy : 0;
            return p;
        }""", "vs_4_0_level_9_1", "dxbc-tpf")
    tokens, rows, _ = level_9_parts(sections(container)["Aon9"])
    check_equal(rows, {"c0": ("runtime", 0, None), "c1": (2, 1, [FLOAT, FLOAT, INT, BOOL])})
    result = registers_after(listing(tokens), {"v0": [1, 2, 3, 4], "c0": [0.5, 0.25, 0, 0], "c1": [5, 6, 3, 1]})
    # The runtime's offset is scaled by w, and the second pair of a register lies backwards.
    check_equal((result["oPos0"], result["oT0"]), ([3, 3, 3, 4], [15, 18, 2, 1]))


def test_level_9_pixel():
    source = """Texture2D t : register(t5); SamplerState s : register(s3);
        float4 main(float4 p : SV_Position, float2 uv : UV) : SV_Target { return t.Sample(s, %s); }"""
    tokens, _, samplers = level_9_parts(sections(compiled(source % "uv", "ps_4_0_level_9_3", "dxbc-tpf"))["Aon9"])
    check_equal((tokens[:4], samplers), (struct.pack("<I", 0xffff0201), {"s0": (5, 3)}))
    check("t0, s0" in listing(tokens), listing(tokens))
    done = compile_hlsl(source % "ddx(uv)", "ps_4_0_level_9_1")
    check(done.returncode == 0 and "feature level 10.0" in done.errors and "Aon9" not in sections(done.stdout), done.errors)


def test_refusals():
    for profile, statements, text in [
            ("ps_2_0", "return ddx(v);", "no such derivatives"),
            ("ps_2_0", "return tex2Dlod(s, v);", "no such reads"),
            ("ps_2_0", "while (v.x > 0) v -= v.y; return v;", "has no loops"),
            ("ps_3_0", "return (int4)v ^ 5;", "bit"),
            ("ps_1_1", "return v.xyzz * 3;", "from -1 to 1"),
            ("ps_1_1", "return tex2D(s, v.xy * 0.5);", "unchanged TEXCOORD"),
            ("ps_3_0", "return t.Sample(s, v.xy, 1);", "texel offsets"),
            ("ps_3_0", "return big[2048];", "2048 'c' registers"),
            ("ps_3_0", "[loop] while (v.x) " * 5 + "v -= v.y; return v;", "at most 4 deep")]:
        source = f"sampler s; Texture2D t; float4 big[2049]; float4 main(float4 v : TEXCOORD) : COLOR {{ {statements} }}"
        done = compile_hlsl(source, profile, target="d3dbc")
        check(done.returncode == 1 and text in done.errors, f"{statements}: {done.errors}")


test_constant_table()
test_scalar_outputs()
test_level_9_vertex()
test_level_9_pixel()
test_refusals()
finish()
