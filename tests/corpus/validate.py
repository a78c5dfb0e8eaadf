"""Every shader of the corpus gives valid SPIR-V, the same on each run, or is refused for a stated reason."""
import re

from harness import COMPILER, CORPUS, check, check_equal, check_valid, finish, new_folder, output_of, run, spirv_tool

REFUSED = {"features/sm65-sampler-feedback-ps.dxil": "feedback"}
EVERY_SWITCH = ["--raw-storage-buffers", "--typed-uav=unknown", "--features=all", "--extensions=all", "--strip-debug"]
SHADERS = sorted(CORPUS.glob("*/*.dxil"))
LIBRARIES = {library: re.findall(r'\[shader\("(\w+)"\)\]\s*void (\w+)', library.with_suffix(".hlsl").read_text())
             for library in CORPUS.glob("features/*-lib.dxil")}
ENTRY_POINTS = len(SHADERS) - len(LIBRARIES) + sum(map(len, LIBRARIES.values()))


def translate_all(*flags, env=None, extension=".spv", refused=REFUSED):
    folder = new_folder()
    done = run(COMPILER, *flags, "-o", folder, CORPUS, env=env)
    check(f"{ENTRY_POINTS - len(refused)} translated, {len(refused)} failed" in done.errors, done.errors)
    for name, cause in refused.items():
        check(re.search(f"{name}: E.*{cause}", done.errors, re.IGNORECASE), done.errors)
    return {str(path.relative_to(folder).with_suffix("")): path.read_bytes() for path in sorted(folder.glob(f"*/*{extension}"))}


def test_libraries():
    for library, declared in LIBRARIES.items():
        listed = [line.split("\t") for line in output_of(COMPILER, "--list-entry-points", library).decode().splitlines()]
        check_equal(sorted((stage, name) for name, stage in listed), sorted(declared))
        for name, _ in listed:
            check_valid(f"{library.stem}, {name}", output_of(COMPILER, "-e", name, library))


def test_text(modules):
    texts = translate_all("-b", "spirv-text", "--formatting=raw-ids", extension=".spvasm")
    for name, text in texts.items():
        if name.startswith(("game", "features")):
            words = output_of(spirv_tool("spirv-as"), "--preserve-numeric-ids", "-o", "-", "-", stdin=text)
            check(words[20:] == modules[name][20:], f"{name} does not assemble to the same words")


check_equal(len(SHADERS), 235)
plain = translate_all("-j1", env={"VKD3D_SHADER_CONFIG": "force_validation", "MALLOC_PERTURB_": "85"})
for name, module in plain.items():
    check_valid(name, module)
for name, module in translate_all(*EVERY_SWITCH, refused={**REFUSED, "sm60-sparse-residency-ps.dxil": "storage buffers"}).items():
    if name.startswith(("game", "features", "shapes")):
        check_valid(f"{name} with every switch", module)

# Different rubbish in fresh memory, different addresses and different threads must not change a byte.
again = translate_all("-j3", env={"MALLOC_PERTURB_": "170"})
check_equal([name for name in plain if plain[name] != again.get(name)], [])

test_libraries()
test_text(plain)
finish()
