"""The way back from the SPIR-V to the shader. What is expected is read off the HLSL, or off the module."""
import json
import re
import struct

from harness import COMPILER, CORPUS, TESTS, check, check_equal, check_valid, finish, new_folder, output_of, run

WATER = TESTS / "compiler/shaders/water.dxil"
WATER_HLSL = ["-p", "ps_5_1", "-DWaveActiveMax=abs", WATER.with_suffix(".hlsl")]
DEBUG_BUILDS = [WATER, *sorted(CORPUS.glob("features/*-debug-*.dxil"))]


def text_of(*arguments, **options):
    return output_of(COMPILER, *arguments, **options).decode()


def spirv_of(*arguments, **options):
    return text_of("-b", "spirv-text", "--formatting=none,raw-ids", *arguments, **options)


def line_with(text, file="water.hlsl"):
    lines = (WATER.parent / file).read_text().splitlines()
    return f"{file}:{next(i + 1 for i, line in enumerate(lines) if text in line)}"


def places_in(spirv, *decorations):
    """Gives each variable that has the first decoration as its name, and the value of each decoration."""
    names = dict(re.findall(r'OpName (%\d+) "(.*)"', spirv))
    values = {(id, name): int(value) for id, name, value in re.findall(r"OpDecorate (%\d+) (\w+) (\d+)", spirv)}
    return {(names.get(id), *(values.get((id, decoration), 0) for decoration in decorations))
            for id, name in values if name == decorations[0]}


def test_bindings_agree():
    folders = CORPUS / "game", CORPUS / "features"
    for flags in [], ["--raw-storage-buffers"]:
        out = new_folder()
        done = run(COMPILER, "--dump=bindings-json", "-b", "spirv-text", "--formatting=raw-ids", "-o", out, *flags, *folders)
        reports, named = [json.loads(line) for line in done.text.splitlines()], 0
        check(len(reports) >= 100, done.errors)
        for report in reports:
            path, _, entry = report["source"].rpartition("/")[2].partition(":")
            stem = path.removesuffix(".dxil")
            listing = next(p for p in (out / f"{stem}.{entry}.spvasm", out / f"{stem}.spvasm") if p.exists()).read_text()
            bound = {(r["name"], r["set"], r["binding"]) for r in report["resources"] if r["set"] is not None}
            placed = {(v["name"], v["location"], v["component"]) for v in report["varyings"] if v["location"] is not None}
            check(bound == places_in(listing, "DescriptorSet", "Binding"), f"{stem}: {bound}")
            check(placed == places_in(listing, "Location", "Component"), f"{stem}: {placed}")

            source = next(p for p in (folder / f"{stem}.hlsl" for folder in folders) if p.exists()).read_text()
            declared = {(register, int(space or 0)): name for name, register, space in
                        re.findall(r"(\w+)(?:\[\w*\])*\s*:\s*register\((\w+)(?:,\s*space(\d+))?\)", source)}
            for r in report["resources"]:
                name = declared.get((r["register"], r["space"]))
                if name and r["kind"] != "counter":
                    check_equal((stem, r["name"]), (stem, r["register"] if "-Qstrip_reflect" in source else name))
                    named += 1
        check(named > 300, named)


def test_binding_table():
    for arguments in [WATER], WATER_HLSL:
        rows = {row[0]: row[1:] for row in map(str.split, text_of("--dump=bindings", *arguments).splitlines()) if row}
        spirv = spirv_of(*arguments)
        bindings = {name: str(binding) for name, binding in places_in(spirv, "Binding")}
        check_equal(rows["heights"], ["t7", "2", "1", "texture_2d", "sampled_image", "0", bindings["heights"], "-"])
        check_equal(rows["layers"], ["t0", "1", "4", "texture_2d", "sampled_image", "0", bindings["layers"], "0"])
        check_equal(rows["hits_counter"][:5], ["u1", "0", "1", "counter", "storage_texel_buffer"])
        check_equal(rows["Frame"][:5], ["b0", "0", "1", "constant_buffer", "uniform_buffer"])
    check(re.search(r"\nt7_space2 +t7 ", text_of("--dump=bindings", "--strip-debug", WATER)))
    record = text_of("--dump=bindings", "-e", "shadeTriangle", CORPUS / "features/sm63-raytracing-lib.dxil")
    check(re.search(r"\nRecord .* constants .* shader_record +0\n", record) and re.search(r"\ntarget .* unused", record), record)


def source_lines(spirv):
    """From each operation to the lines that it comes from."""
    files, current, lines = dict(re.findall(r'(%\d+) = OpString "(?:.*/)?(.*)"', spirv)), None, {}
    for words in map(str.split, spirv.splitlines()):
        operation = words[2] if words[1:2] == ["="] else words[0]
        if operation == "OpLine":
            current = f"{files[words[1]]}:{words[2]}"
        elif operation in ("OpNoLine", "OpLabel"):
            current = None
        else:
            lines.setdefault(words[5] if operation == "OpExtInst" else operation, set()).add(current)
    return lines


def test_lines():
    for arguments in [WATER], ["-g", *WATER_HLSL]:
        lines = source_lines(spirv_of(*arguments))
        check_equal(lines["OpImageSampleExplicitLod"], {line_with("SampleLevel")})
        check_equal(lines["OpAtomicIAdd"] | lines["OpImageWrite"], {line_with("IncrementCounter")})
        check_equal(lines["OpImageFetch"], {line_with(".Load(")})
        check_equal(lines["Sqrt"], {line_with("sqrt", "foam.hlsli")})
        check({line_with("ray.y > 8"), line_with("SampleLevel")} <= lines["OpBranchConditional"], lines)
    check(re.search(rf"= sqrt .* ; {line_with('sqrt', 'foam.hlsli')}\n", text_of("-b", "d3d-asm", WATER)))


def without_debug(spirv):
    return [line for line in spirv.splitlines() if not re.search(r"Op(Name|String|Line|NoLine)\b", line)]


def test_stripping():
    for shader in DEBUG_BUILDS:
        whole, stripped = spirv_of(shader), spirv_of("--strip-debug", shader)
        check_valid(shader.name, output_of(COMPILER, shader))
        check("OpLine" in whole and not re.search(r"Op(Name|String|Line|NoLine)\b", stripped), shader.name)
        check(without_debug(whole) == without_debug(stripped), shader.name)
        check(spirv_of(shader, env={"VKD3D_SHADER_CONFIG": "strip_debug"}) == stripped, shader.name)


OLD_PIXEL_SHADER = b"""sampler image;
float4 tint;
float4 main(float2 place : TEXCOORD0) : COLOR
{
    float4 colour = tex2D(image, place);
#line 70 "tint.h"
    return colour * tint;
}
"""
HULL_SHADER = b"""struct Point { float value : VALUE; };
struct Patch { float edges[2] : SV_TessFactor; };
Patch factors(InputPatch<Point, 1> points) { Patch p = {sqrt(points[0].value), 1}; return p; }
[domain("isoline")] [partitioning("integer")] [outputtopology("line")] [outputcontrolpoints(1)]
[patchconstantfunc("factors")] Point main(InputPatch<Point, 1> points)
{ Point p = {floor(points[0].value)}; return p; }
"""


def test_lines_of_hlsl():
    for profile, source, expected in [
            *((profile, OLD_PIXEL_SHADER, {"OpImageSampleImplicitLod": "<stdin>:5", "OpFMul": "tint.h:70"})
              for profile in ("ps_1_1", "ps_1_4", "ps_2_0", "ps_3_0")),
            ("hs_5_0", HULL_SHADER, {"Sqrt": "<stdin>:3", "Floor": "<stdin>:6"})]:
        spirv = spirv_of("-g", "-p", profile, stdin=source)
        lines = source_lines(spirv)
        check_equal({operation: lines[operation] for operation in expected}, {o: {line} for o, line in expected.items()})
        check(without_debug(spirv) == without_debug(spirv_of("-p", profile, stdin=source)), profile)
        check_valid(profile, output_of(COMPILER, "-g", "-b", "spirv-binary", "-p", profile, stdin=source))

    check_equal(spirv_of("-g", *WATER_HLSL).count("OpString"), 2)
    check("OpLine" not in spirv_of(*WATER_HLSL) + spirv_of("-g", "--strip-debug", *WATER_HLSL))
    for arguments, source in (WATER_HLSL, b""), ([WATER], b""), (["-p", "rootsig_1_1"], b'#define main ""'):
        done = run(COMPILER, "-g", *arguments, stdin=source)
        check(done.stdout == output_of(COMPILER, *arguments, stdin=source) and "only from HLSL to SPIR-V" in done.errors, done.errors)

    source = "float4 main(float4 c : C) : SV_Target { c = floor(c); c = sqrt(c); return c; }"
    columns = {int(column) for column in re.findall(r"OpLine %\d+ 1 (\d+)", spirv_of("-g", "-p", "ps_5_0", stdin=source.encode()))}
    check({source.index("floor") + 1, source.index("sqrt") + 1} <= columns, columns)


def test_selectors_and_graph():
    shader = CORPUS / "shapes/wave_two_level_exit.dxil"
    check(re.match(r"Loop b\d+ needs a selector: it has 2 ways on", text_of("--dump=selectors", shader)))
    text = text_of("--dump=selectors", WATER)
    check(re.match(r"Loop b\d+ \(water.hlsl:\d+\) needs a selector", text), text)
    check(f"({line_with('ray.y > 8')}) leaves for" in text and f"({line_with('for (')}) leaves for" in text, text)
    check(re.search(rf"from the test after loop b\d+ to .* passes b\d+ \({line_with('WaveActiveMax')}\)", text), text)

    labels = re.findall(r'b\d+ \[label="(b\d.*?)"(.*)\]', text_of("--dump=cfg", WATER))
    check(any(re.search(rf"\\nif 8 < %\d+  line {line_with('ray.y > 8').split(':')[1]}$", label) for label, _ in labels), labels)
    check_equal(["wave_reduce" in label for label, _ in labels], ["darkorange" in look for _, look in labels])
    check_equal(sum("darkorange" in look for _, look in labels), 1)


def test_names_stay_text():
    """HLSL has no such names, so they are put into a container. The digest of zeros means that it is unsigned."""
    source = b"Texture2D abcdefghijklmno; float4 main() : SV_Target { return abcdefghijklmno[uint2(0, 0)]; }"
    code = output_of(COMPILER, "-p", "ps_5_0", stdin=source)
    name, shown = b'h\xc3\xb6"\\%s\n\x1b\xff\xed\xa0\x80\xc3', 'h\u00f6"\\%s???????'
    odd = code[:4] + bytes(16) + code[20:].replace(b"abcdefghijklmno", name.ljust(15, b"\0"))
    path = new_folder() / ('d\u00e9j\u00e0 "vu" ' * 15) / ("long" * 30 + ".dxbc")
    path.parent.mkdir()
    path.write_bytes(odd)
    report = json.loads(text_of("--dump=bindings-json", path))
    check_equal((report["source"], report["resources"][0]["name"]), (str(path), shown))
    check(shown.encode() + b"\0" in output_of(COMPILER, path))
    check_valid("odd names", output_of(COMPILER, path))
    for flags in ["-b", "d3d-asm"], ["--dump=input"], ["--dump=bindings"]:
        check(shown in text_of(*flags, path), flags)


def test_damaged_debug_information():
    code = bytearray(WATER.read_bytes())
    code[4:20] = bytes(16)
    for offset in struct.unpack_from(f"<{struct.unpack_from('<I', code, 28)[0]}I", code, 32):
        if code[offset:offset + 4] in (b"STAT", b"ILDB"):
            code[offset + 40:offset + 140] = b"\xff" * 100
    done = run(COMPILER, "-b", "spirv-text", "--formatting=none,raw-ids", stdin=bytes(code))
    check(done.returncode == 0 and "named by register" in done.errors and "lines are left out" in done.errors, done.errors)
    check('"t7_space2"' in done.text and without_debug(done.text) == without_debug(spirv_of(WATER)))


for test in (test_bindings_agree, test_binding_table, test_lines, test_stripping, test_lines_of_hlsl,
             test_selectors_and_graph, test_names_stay_text, test_damaged_debug_information):
    test()
finish()
