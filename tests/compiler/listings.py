"""Listings for people: vsir, bytecode with its names, root signatures, and the HLSL compiler's IR."""
import re
import struct
import sys

from harness import COMPILER, CORPUS, TESTS, check, check_equal, finish, output_of, run

sys.path.insert(0, str(TESTS / "d3dbc"))
from assembler import assemble


def text_of(*arguments, stdin=b""):
    return output_of(COMPILER, *arguments, stdin=stdin).decode()


def test_vsir_has_no_bare_numbers():
    text = run(COMPILER, "--dump=input,structure", CORPUS / "features").text
    fields = ("flags|kind|sysval|data_type|descriptor_type|descriptor|element|interpolation|storage|role|domain|"
              "partitioning|tessellator_output|input_primitive|output_primitive")
    operations = r"barrier|load_sysval|load_parameter|\w+_atomic|wave_reduce|wave_prefix|query_get|gather|\w+_io|eval_\w+"
    check_equal(set(re.findall(rf" (?:{fields})=(?:\S*\|)?\d+", text)), set())
    check_equal(set(re.findall(rf"\b(?:{operations})(?:\.\w+)*\[(?:\S*\|)?\d+\]|atomic\[\d+, \d+\]", text)), set())
    for wanted in "wave_reduce[umin]", "load_sysval[thread_id]", "|committed]", "kind=texture_cube_array", "gather[green]":
        check(wanted in text, wanted)


def comments(listing, opcode):
    return [set(line.partition(" // ")[2].split(", ")) for line in listing.splitlines() if line.split()[0].startswith(opcode)]


def test_bytecode_names():
    source = b"""cbuffer Frame : register(b2) { float3 tint; float gain; float4 lights[4]; uint index; };
Texture2D albedo : register(t5); SamplerState clamped : register(s3);
float4 main(float2 uv : UV) : SV_Target { return albedo.Sample(clamped, uv) / gain - lights[index]; }"""
    for profile in "ps_4_0", "ps_5_0", "ps_5_1":
        flags = "-p", profile, "-b", "d3d-asm"
        listing = text_of(*flags, stdin=source)
        check_equal(comments(listing, "dcl_constant"), [{"Frame"}])
        check_equal(comments(listing, "sample"), [{"albedo", "clamped"}])
        check_equal(comments(listing, "div") + comments(listing, "add"), [{"gain"}, {"lights"}])
        for plain in "--strip-debug", "--formatting=-header":
            check_equal(text_of(*flags, plain, stdin=source), re.sub(" // .*", "", listing))

    # D3DXSHADER_CONSTANTTABLE, and for each constant its name, set, first register and count.
    table = struct.pack("<7I", 28, 0, 0xffff0200, 2, 28, 0, 0) + struct.pack("<I4H2I", 68, 3, 1, 1, 0, 0, 0)
    table += struct.pack("<I4H2I", 72, 2, 4, 2, 0, 0, 0) + b"map\0two\0"
    code = assemble("ps_2_0\ndcl t0.xy\ndcl_2d s1\ntexld r0, t0, s1\nmul r0, r0, c5\nadd r0, r0, c6\nmov oC0, r0")
    code = code[:4] + struct.pack("<I", 0xfffe | (len(table) // 4 + 1) << 16) + b"CTAB" + table + code[4:]
    listing = text_of("-b", "d3d-asm", stdin=code)
    check_equal([comments(listing, name) for name in ("texld", "mul", "add")], [[{"map"}], [{"two"}], [{""}]])
    check('OpName %map "map"' in text_of("-b", "spirv-text", stdin=code))


def root_signature_in(container):
    start = container.index(b"RTS0") + 8
    return container[start:start + struct.unpack_from("<I", container, start - 4)[0]]


def compile_macro(text):
    return output_of(COMPILER, "-p", re.search(r"rootsig_1_\d", text)[0], "-e", "RS", stdin=text.encode())


def test_root_signatures():
    """The listing must compile to the bytes that DXC wrote."""
    for name in "sm60-root-signature-ps", "sm60-root-signature-1-0-vs":
        shader = CORPUS / f"features/{name}.dxil"
        listing = text_of("-b", "d3d-asm", shader)
        macro = re.sub(r"(?m)^; ", "", listing[listing.index("; #define RS"):])
        alone = compile_macro(macro)
        check_equal(root_signature_in(alone), root_signature_in(shader.read_bytes()))
        check_equal(text_of("-b", "d3d-asm", stdin=alone), macro)
        check_equal(text_of(stdin=root_signature_in(shader.read_bytes())), macro)

    macro = '''#define RS /* rootsig_1_1 */ \\
    "RootFlags(ALLOW_STREAM_OUTPUT | SAMPLER_HEAP_DIRECTLY_INDEXED), " \\
    "RootConstants(b1, space = 3, num32BitConstants = 0), " \\
    "DescriptorTable(CBV(b2, numDescriptors = 4, flags = DESCRIPTORS_VOLATILE | DATA_VOLATILE)," \\
    "    SRV(t0, numDescriptors = unbounded, offset = 7), visibility = SHADER_VISIBILITY_MESH), " \\
    "StaticSampler(s4, filter = FILTER_MAXIMUM_ANISOTROPIC, mipLODBias = 0.1, minLOD = -3.4028235e+38)"
'''
    alone = compile_macro(macro)
    check_equal(text_of("-b", "d3d-asm", stdin=alone), macro)
    check_equal(text_of("-b", "d3d-asm", stdin=compile_macro('#define RS /* rootsig_1_0 */ ""')),
                '#define RS /* rootsig_1_0 */ ""\n')
    check("; #define LOCAL_RS" in text_of("-b", "d3d-asm", "-e", "shadeTriangle", CORPUS / "features/sm63-raytracing-lib.dxil"))

    code = output_of(COMPILER, "-p", "ps_5_1", stdin=b'[RootSignature("CBV(b0)")] void main() {}')
    check(text_of("-b", "d3d-asm", stdin=code).endswith('ret\n// #define RS /* rootsig_1_1 */ \\\n//     "CBV(b0)"\n'))
    version = code.index(b"RTS0") + 8
    newer = code[:4] + bytes(16) + code[20:version] + b"\4" + code[version + 1:]
    check(text_of("-b", "d3d-asm", stdin=newer).endswith("ret\n// The root signature is damaged, or newer than version 1.2.\n"))


def test_root_signature_1_2():
    """The bytes follow D3D12_STATIC_SAMPLER_DESC1."""
    macro = '''#define RS /* rootsig_1_2 */ \\
    "CBV(b3, flags = DATA_STATIC), " \\
    "StaticSampler(s1, borderColor = STATIC_BORDER_COLOR_OPAQUE_WHITE_UINT, flags = UINT_BORDER_COLOR), " \\
    "StaticSampler(s2, space = 7, flags = UINT_BORDER_COLOR | NON_NORMALIZED_COORDINATES)"
'''
    sampler = lambda border, *rest: struct.pack("<8IfI4I", 0x55, 1, 1, 1, 0, 16, 4, border, 0, 0x7f7fffff, *rest)
    section = struct.pack("<12I", 3, 1, 24, 2, 48, 0, 2, 0, 36, 3, 0, 8) + sampler(4, 1, 0, 0, 1) + sampler(2, 2, 7, 0, 3)
    check_equal(root_signature_in(compile_macro(macro)), section)
    check_equal(text_of(stdin=section), macro)
    done = run(COMPILER, stdin=section[:-4])
    check(done.returncode == 1 and "cannot hold 2 static samplers" in done.errors, done.errors)
    for argument in "flags = UINT_BORDER_COLOR", "borderColor = STATIC_BORDER_COLOR_OPAQUE_BLACK_UINT":
        done = run(COMPILER, "-p", "rootsig_1_1", stdin=f'#define main "StaticSampler(s0, {argument})"'.encode())
        check(done.returncode == 1 and "before version 1.2" in done.errors, done.errors)


def test_hlsl_views():
    source = b"""float gain; int mode;
float twice(float x) { return x * 2.5; }
float4 main(float4 v : V) : SV_Target
{
    float unused = sqrt(v.w);
    [loop] while (v.x < gain)
        v.x = twice(v.y) * v.x + v.z;
    switch (mode) { case -3: v.y = 0; break; default: v.z = 1; break; }
    return v;
}"""
    early, late = (text_of("-p", "ps_5_0", f"--dump={view}", stdin=source) for view in ("hlsl-inlined", "hlsl"))
    check(re.search(r"= sqrt %\d+\.w ; <stdin>:5\n", early) and "mad" not in early and "sqrt" not in late, early)
    for pattern in (r"= mul %\d+\S*, 2.5f ; <stdin>:2\n", r"= mad .* ; <stdin>:7\n", r"= load gain\[0\]",
                    r"(%\d+) = loop\S* \{ ; <stdin>:6\n(.*\n)* +break \1 ", r"\n    case -3:\n", r"\n    default:\n"):
        check(re.search(pattern, late), f"{pattern} in {late}")
    done = run(COMPILER, "--dump=hlsl", CORPUS / "features/sm60-empty-ps.dxil")
    check(done.returncode == 1 and "need HLSL" in done.errors, done.errors)


for test in test_vsir_has_no_bare_numbers, test_bytecode_names, test_root_signatures, test_root_signature_1_2, test_hlsl_views:
    test()
finish()
