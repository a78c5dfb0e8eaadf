"""Names and source lines from a PDB. They must be those of the same shader with its debug information embedded."""
import random
import struct

from harness import COMPILER, TESTS, check, check_equal, container_of, finish, new_folder, output_of, run, sections

SHADERS = TESTS / "compiler/shaders"
STRIPPED = SHADERS / "stripped/water.dxil"
PDB = (SHADERS / "stripped/water.pdb").read_bytes()
EMBEDDED = output_of(COMPILER, SHADERS / "water.dxil")
WITHOUT = output_of(COMPILER, STRIPPED)


def changed(container, **replacements):
    """None takes a section out."""
    parts = {**sections(container), **replacements}
    return container_of([(tag.encode(), data) for tag, data in parts.items() if data is not None])


def pdb_of(streams, block_size, rng):
    """Writes a multi-stream file with its blocks in any order. None is a stream that was deleted."""
    free, blocks = rng.sample(range(4, 200), 196), {}

    def place(data):
        numbers = [free.pop() for _ in range(0, len(data), block_size)]
        blocks.update((number, data[i * block_size:(i + 1) * block_size]) for i, number in enumerate(numbers))
        return struct.pack(f"<{len(numbers)}I", *numbers)

    sizes = [0xffffffff if stream is None else len(stream) for stream in streams]
    directory = struct.pack(f"<{len(sizes) + 1}I", len(sizes), *sizes) + b"".join(place(s or b"") for s in streams)
    blocks[3] = place(directory)
    blocks[0] = PDB[:32] + struct.pack("<6I", block_size, 1, 200, len(directory), 0, 3)
    return b"".join(blocks.get(number, b"").ljust(block_size, b"\xee") for number in range(200))


def naming(name):
    """The stripped shader, with another name for its PDB or with none."""
    stated = name and struct.pack("<HH", 0, len(name.encode())) + name.encode() + b"\0"
    return changed(STRIPPED.read_bytes(), ILDN=stated)


def folder_with(files):
    folder = new_folder()
    for name, contents in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(contents)
    return folder


def translate(path, shader=STRIPPED.read_bytes()):
    return run(COMPILER, "--pdb", path, stdin=shader)


def check_found(done):
    check(done.returncode == 0 and not done.errors and done.stdout == EMBEDDED, done.errors)


def check_left_out(done, warning):
    check(done.returncode == 0 and done.stdout == WITHOUT and warning in done.errors, done.errors)


def other_build():
    return changed((SHADERS / "water.dxil").read_bytes(), HASH=bytes(20))


def test_ways_to_name_it():
    check(b"heights" in EMBEDDED and b"foam.hlsli" in EMBEDDED and b"heights" not in WITHOUT)
    for path in SHADERS / "stripped/water.pdb", SHADERS / "stripped", SHADERS, SHADERS / "water.dxil":
        check_found(translate(path))
    check_found(run(COMPILER, STRIPPED, env={"VKD3D_SHADER_PDB_PATH": str(SHADERS)}))
    check_found(run(COMPILER, "--pdb", SHADERS, STRIPPED, env={"VKD3D_SHADER_PDB_PATH": str(new_folder())}))
    check_found(translate(new_folder(), (SHADERS / "water.dxil").read_bytes()))
    check_equal(output_of(COMPILER, "--pdb", SHADERS, "--strip-debug", STRIPPED), output_of(COMPILER, "--strip-debug", STRIPPED))


def test_search():
    by_hash = sections(STRIPPED.read_bytes())["HASH"][4:].hex() + ".pdb"
    for name, files in [("D:\\build\\d\u00e9j\u00e0 vu\\sea.pdb", {"d\u00e9j\u00e0 vu/sea.pdb": PDB}),
                        ("/build//pixel/sea.pdb", {"sea.pdb": PDB}),
                        ("..\\..\\pixel\\sea.pdb", {"pixel/sea.pdb": PDB}),
                        ("pixel/sea.pdb", {"pixel/sea.pdb": other_build(), "sea.pdb": PDB}),
                        ("Pixel\\SEA.pdb", {"pixel/Sea.PDB": PDB}),
                        ("sea.pdb", {by_hash: PDB}),
                        (None, {by_hash: PDB})]:
        check_found(translate(folder_with(files), naming(name)))

    outer = folder_with({"sea.pdb": PDB, "inner/a/other": b""})
    for name in "../sea.pdb", "a\\..\\..\\sea.pdb", str(outer / "sea.pdb"):
        check_left_out(translate(outer / "inner", naming(name)), "is not in")
    done = translate(new_folder(), naming(None))
    check(done.stdout == WITHOUT and not done.errors, done.errors)


def test_layouts():
    rng = random.Random(1)
    container = (SHADERS / "water.dxil").read_bytes()
    for block_size in 512, 1024, 4096:
        streams = [b"", rng.randbytes(block_size), None, rng.randbytes(block_size + 1), b"x", container, *[b""] * 300]
        check_found(translate(folder_with({"water.pdb": pdb_of(streams, block_size, rng)})))


def test_files_that_do_not_serve():
    rng = random.Random(2)
    for contents, warning in [(other_build(), "another build"), (b"", "damaged"), (b"float4 main();" * 9, "damaged"),
                              (PDB[:len(PDB) // 2], "damaged"), (pdb_of([b"x"] * 5, 512, rng), "damaged"),
                              (pdb_of([b"x"] * 6, 512, rng), "not one that DXC wrote")]:
        check_left_out(translate(folder_with({"water.pdb": contents})), warning)
    folder = new_folder()
    with open(folder / "water.pdb", "wb") as file:
        file.truncate((256 << 20) + 1)
    check_left_out(translate(folder), "larger than 256 MiB")
    check_left_out(run(COMPILER, STRIPPED, env={"VKD3D_SHADER_PDB_PATH": str(folder / "absent")}), "does not exist")

    done = translate(SHADERS / "stripped/source-only.pdb")
    check(b"heights" in done.stdout and b"water.hlsl" not in done.stdout and "-Zs" in done.errors, done.errors)


def test_other_sources_say_that_it_is_not_read():
    hlsl = b"float4 main() : SV_Target { return 1; }"
    dxbc = output_of(COMPILER, "-p", "ps_5_0", stdin=hlsl)
    for done in (translate(SHADERS, changed(dxbc, ILDN=b"\0\0\5\0a.pdb\0")),
                 translate(SHADERS / "stripped/water.pdb", dxbc),
                 run(COMPILER, "--pdb", SHADERS, "-p", "ps_5_0", stdin=hlsl)):
        check(done.returncode == 0 and "only for DXIL" in done.errors, done.errors)
    # A game's folder of PDBs is no reason to warn of each shader that never had one.
    check_equal(translate(SHADERS, dxbc).errors, "")


def test_command_line_mistakes():
    done = translate(new_folder() / "absent")
    check(done.returncode == 1 and "absent is neither" in done.errors, done.errors)
    done = run(COMPILER, stdin=PDB)
    check(done.returncode == 1 and "is a PDB" in done.errors, done.errors)


def code_of(module):
    """The instructions, without OpName, OpString, OpLine and OpNoLine."""
    instructions, at = [], 20
    while at < len(module):
        opcode, count = struct.unpack_from("<HH", module, at)
        if opcode not in (5, 7, 8, 317):
            instructions.append(module[at:at + 4 * count])
        at += 4 * count
    return instructions


def test_random_damage():
    """A PDB has no checksum, so damage may pass for other names and lines. Its headers are in the first blocks."""
    rng, folder = random.Random(3), new_folder()
    places = [at for at in range(32, 3300, 4) if any(PDB[at:at + 4])]
    for _ in range(150):
        damaged = bytearray(PDB)
        for at in rng.sample(places, 2):
            struct.pack_into("<I", damaged, at, rng.choice([0, 1, rng.randrange(20), 0x7fffffff, 0xffffffff]))
        (folder / "water.pdb").write_bytes(damaged)
        done = translate(folder)
        check(done.returncode == 0 and code_of(done.stdout) == code_of(WITHOUT), done.errors)


for test in (test_ways_to_name_it, test_search, test_layouts, test_files_that_do_not_serve,
             test_other_sources_say_that_it_is_not_read, test_command_line_mistakes, test_random_damage):
    test()
finish()
