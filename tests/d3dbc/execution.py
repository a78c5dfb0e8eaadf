"""Runs assembled shaders through the shader runner."""
import re
import struct

from d3dbc.assembler import assemble
from d3dbc.model import execute
from harness import BUILD, TESTS, check, new_folder, run, skip

# A shader in assembly ends at the first empty line.
SHADER = re.compile(r"^\[(\w+) shader d3dbc-asm\]\n((?:.+\n)+)", flags=re.M)
SCRIPTS = {path.stem: path.read_text() for path in sorted((TESTS / "d3dbc").glob("*.d3dbc_test"))}
SHADERS = [(name, text) for name, script in SCRIPTS.items() for _, text in SHADER.findall(script)]
HEADER = "[require]\nshader model < 4.0\n\n[rtv 0]\nsize (2d, 2, 2)\n\n"
PASS_POSITION = "vs_2_0; dcl_position v0; mov oPos, v0"
SHOW_TEXCOORD = "ps_3_0; dcl_texcoord v0; mov oC0, v0"


def hex_section(match):
    words = " ".join(f"{word:08x}" for word, in struct.iter_unpack("<I", assemble(match[2])))
    return f"[{match[1]} shader d3dbc-hex]\n{words}\n\n"


def modelled_test(code, constants, ulps=0):
    """A vertex shader must write its result to TEXCOORD0, which for model 3 is o1."""
    is_pixel = code.startswith("ps")
    result = {"ps_1": "r0", "ps_2": "oC0", "ps_3": "oC0", "vs_3": "o1"}.get(code[:4], "oT0")
    integers = " ".join(str(value) for i in range(16) for value in constants.get(f"i{i}", [0] * 4))
    bools = " ".join(str(int(constants.get(f"b{i}", [0])[0])) for i in range(16))
    uniforms = "".join(f"uniform {int(name[1:]) * 4} float4 {' '.join(map(str, values))}\n"
                       for name, values in constants.items() if name[0] == "c")
    expected = ", ".join(repr(float(value)) for value in execute(code, constants, result))
    return (f"[cbv 1]\nformat r32-sint\nsize (raw_buffer, 64)\n{integers}\n\n"
            f"[cbv 2]\nformat r32-sint\nsize (raw_buffer, 16)\n{bools}\n\n"
            f"% {code.replace(chr(10), '; ')}\n"
            f"[vertex shader d3dbc-asm]\n{PASS_POSITION if is_pixel else code}\n\n"
            f"[pixel shader d3dbc-asm]\n{code if is_pixel else SHOW_TEXCOORD}\n\n"
            f"[test]\n{uniforms}draw quad\nprobe (0, 0) f32({expected}) {ulps}\n\n")


def run_scripts(scripts):
    """Each is a .shader_test by name, in which a shader may be marked "d3dbc-asm"."""
    runner, folder = BUILD / "tests/shader_runner/shader_runner", new_folder()
    if not runner.exists():
        return skip("d3dbc execution", "the shader runner was not built")
    for name, text in scripts.items():
        (folder / f"{name}.shader_test").write_text(SHADER.sub(hex_section, text))
    done = run(runner, *sorted(folder.iterdir()))
    if done.returncode == 77:
        return skip("d3dbc execution", done.text.strip().split("\n")[0])
    check(done.returncode == 0, done.text[-6000:] + done.errors[-2000:])
    for name in scripts:
        check(re.search(rf"/{name}\.shader_test: [1-9]\d* passed, 0 failed", done.text), f"{name} did not pass")
