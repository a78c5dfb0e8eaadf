"""Usage: make_seeds.py TARGET FOLDER COMPILER. Fills FOLDER with a fuzz target's first inputs, from our own fixtures."""
import re
import struct
import subprocess
import sys
from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent
MAX_SIZE = 12000
STAGES = {"pixel": "ps", "vertex": "vs", "compute": "cs", "hull": "hs", "domain": "ds", "geometry": "gs"}
target, folder, compiler = sys.argv[1], Path(sys.argv[2]), sys.argv[3]
sys.path.insert(0, str(TESTS))


def files(*patterns):
    return [path.read_bytes() for pattern in patterns for path in sorted(TESTS.glob(pattern))]


def compiled(source, *flags):
    return subprocess.run([compiler, *flags], input=source, capture_output=True, check=False).stdout


def dxil():
    return files("corpus/features/*.dxil", "corpus/shapes/*.dxil", "corpus/graphs/*-8-*.dxil", "*/shaders/*.dxil",
                 "hlsl/dxil/*.dxil", "fuzz/seeds/dxil/*.dxil")


def hlsl():
    """Each starts with its profile, as the "hlsl" target expects."""
    paths = sorted(TESTS.glob("corpus/features/sm60-*.hlsl")) + sorted(TESTS.glob("*/shaders/*.hlsl"))
    sources = [(path.stem[-2:], path.read_text()) for path in paths]
    for text in files("**/*.shader_test"):
        sections = re.findall(r"^\[(\w+) shader\]\n(.*?)(?=^\[(?:\w+ [^(\n]*|test|require|dsv)\]$|\Z)",
                              text.decode(errors="replace"), re.M | re.S)
        sources += [(STAGES[stage], source) for stage, source in sections if stage in STAGES]
    return [f"//{stage}_5_{int('space' in source)}\n{source}".encode() for stage, source in sources]


def tpf():
    from tpf.assembler import assemble
    from tpf.execution import SHADERS

    sources = hlsl()[::2] + [source for source in files("fuzz/seeds/hlsl/*") if re.match(rb"//.s_[45]", source)]
    return [compiled(source, "-p", source[2:8].decode()) for source in sources] + [assemble(text) for _, text in SHADERS]


def d3dbc():
    from d3dbc.assembler import assemble
    from d3dbc.execution import SHADERS

    return [assemble(text) for _, text in SHADERS]


def root_signatures():
    for container in dxil():
        count, = struct.unpack_from("<I", container, 28)
        for offset in struct.unpack_from(f"<{count}I", container, 32):
            tag, size = struct.unpack_from("<4sI", container, offset)
            if tag == b"RTS0":
                yield container[offset + 8:offset + 8 + size]


SEEDS = {
    "container": lambda: files("corpus/features/sm60-*-[vhdg]s.dxil", "api/shaders/*-[vp]s.dxil"),
    "d3dbc": d3dbc,
    "dxil": dxil,
    "effect": lambda: files("effects/*.fxo"),
    "hlsl": lambda: hlsl() + files("fuzz/seeds/hlsl/*"),
    "preprocessor": lambda: files("corpus/game/*.hlsl", "fuzz/seeds/preprocessor/*"),
    "root-signature": lambda: [*root_signatures(), *files("fuzz/seeds/root-signature/*")],
    "tpf": tpf,
    "vsir": lambda: [compiled(shader, f"--dump={view}") for shader in dxil()[::7] for view in ("input", "repair-values")]
    + [case.partition(b"\n")[2].partition(b"===")[0] for text in files("**/*.vsir") for case in text.split(b"--- ")],
}

folder.mkdir(parents=True, exist_ok=True)
seeds = [seed for seed in SEEDS[target]() if 0 < len(seed) <= MAX_SIZE]
for index, seed in enumerate(seeds + files(f"fuzz/findings/{target}/*")):
    (folder / f"{index:04}").write_bytes(seed)
sys.exit(None if seeds else f"There are no seeds for {target}.")
