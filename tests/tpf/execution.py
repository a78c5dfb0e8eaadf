"""Runs assembled shaders through the shader runner."""
import re
import struct

from harness import BUILD, TESTS, check, new_folder, run, skip
from tpf.assembler import assemble

# A shader in assembly ends at the first empty line.
SHADER = re.compile(r"^\[(\w+) shader tpf-asm\]\n((?:.+\n)+)", flags=re.M)
SCRIPTS = {path.stem: path.read_text() for path in sorted((TESTS / "tpf").glob("*.tpf_test"))}
SHADERS = [(name, text) for name, script in SCRIPTS.items() for _, text in SHADER.findall(script)]


def hex_section(match):
    container = assemble(match[2])
    words = "\n".join(f"{word:08x}" for word, in struct.iter_unpack("<I", container))
    return f"[{match[1]} shader dxbc-tpf-hex]\n{words}\n\n"


def compute_test(code, inputs, expected, ulps=None):
    """The shader reads the words of u0 and writes those of u1. An expected word of None is not checked."""
    def probe(index, word):
        if ulps is None:
            return f"probe uav 1 ({index}) u32 ({word:#x})\n"
        return f"probe uav 1 ({index}) f32 ({struct.unpack('<f', struct.pack('<I', word))[0]!r}) {ulps}\n"

    return (f"[uav 0]\nformat r32-uint\nsize (buffer, {len(inputs)})\n\n{' '.join(map(hex, inputs))}\n\n"
            f"[uav 1]\nformat r32-uint\nsize (buffer, {len(expected)})\n\n{' 0xdead' * len(expected)}\n\n"
            f"[compute shader tpf-asm]\n{code}\n\n[test]\ndispatch 1 1 1\n"
            + "".join(probe(index, word) for index, word in enumerate(expected) if word is not None))


def run_scripts(scripts):
    """Each is a .shader_test by name, in which a shader may be marked "tpf-asm"."""
    runner, folder = BUILD / "tests/shader_runner/shader_runner", new_folder()
    if not runner.exists():
        return skip("TPF execution", "the shader runner was not built")
    for name, text in scripts.items():
        text = SHADER.sub(hex_section, text)
        (folder / f"{name}.shader_test").write_text(text)
    done = run(runner, "--sm-min", "5.0", "--sm-max", "5.1", *sorted(folder.iterdir()))
    if done.returncode == 77:
        return skip("TPF execution", done.text.strip().split("\n")[0])
    check(done.returncode == 0, done.text[-6000:] + done.errors[-2000:])
    for name in scripts:
        check(re.search(rf"/{name}\.shader_test: [1-9]\d* passed, 0 failed", done.text), f"{name} did not pass")
