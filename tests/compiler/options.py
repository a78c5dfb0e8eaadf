"""Each flag of vkd3d-compiler reaches the library, and a bad command line is explained."""
import re

from harness import COMPILER, CORPUS, TESTS, check, check_equal, check_valid, finish, new_folder, output_of, run

GAME = CORPUS / "game/gpu-cull-cs.dxil"


def feature(name):
    return CORPUS / f"features/{name}.dxil"


def text_of(*arguments):
    return output_of(COMPILER, "-b", "spirv-text", *arguments).decode()


def check_refused(arguments, *causes, stdin=b""):
    done = run(COMPILER, *arguments, stdin=stdin)
    check(done.returncode == 1 and not done.stdout and all(c.lower() in done.errors.lower() for c in causes),
          f"{arguments} gave {done.returncode}: {done.errors}")


def test_information():
    check(output_of(COMPILER, "-V").startswith(b"vkd3d shader compiler version 2.2 using vkd3d-shader 2.2"))
    listed = lambda *flags: re.findall(r"^  (\S+)", output_of(COMPILER, *flags).decode(), re.M)
    check_equal(sorted(listed("--print-source-types")), ["d3dbc", "dxbc-dxil", "dxbc-fx", "dxbc-tpf", "fx", "hlsl", "rs", "tx"])
    check_equal(listed("-x", "dxbc-dxil", "--print-target-types"), ["spirv-binary", "spirv-text", "d3d-asm"])
    check("dxbc-tpf" in listed("--print-target-types", "-x", "hlsl"))

    manual = (TESTS.parent / "programs/vkd3d-compiler/vkd3d-compiler.1").read_text().replace("\\-", "-")
    page = (TESTS.parent / "docs/vkd3d-compiler.md").read_text()
    flags = re.findall(r"(?:^  |, )(--?[a-zA-Z][a-z0-9-]*)\b", output_of(COMPILER, "--help").decode(), re.M)
    check(len(flags) > 30, flags)
    check_equal([flag for flag in flags if flag not in manual or flag not in page], [])


def test_bad_command_lines():
    check_refused(["--frobnicate"], "frobnicate", "--help")
    check_refused(["-x", "cobol"], "cobol")
    check_refused(["-b", "cobol"], "cobol")
    check_refused(["--vulkan=2.0"], "2.0", "1.3")
    check_refused(["--formatting=indent,sparkle"], "sparkle", "raw-ids")
    check_refused(["--heap=sampler=1"], "SET:BINDING")
    check_refused(["--heap=pile=1:2"], "pile", "sampled-image")
    check_refused(["-j0"], "-j")
    check_refused(["-D=1"], "-D")
    check_refused(["-b", "glsl", GAME], "glsl", "not supported", GAME.name)
    check_refused(["-E", GAME], "HLSL")
    check_refused(["--dump=horoscope", GAME], "horoscope", "stats")
    check_refused(["--stats", "-b", "d3d-asm", GAME], "SPIR-V")


def test_detection():
    module = output_of(COMPILER, GAME)
    check_valid(GAME.name, module)
    check_equal(output_of(COMPILER, "-x", "dxbc-dxil", "-b", "spirv-binary", "-o", "-", "-", stdin=GAME.read_bytes()), module)
    check_equal(output_of(COMPILER, stdin=GAME.read_bytes()), module)
    damaged = bytearray(GAME.read_bytes())
    damaged[-9] ^= 1
    for data, cause in ((b"", "empty"), (module, "already SPIR-V"), (b"BC\xc0\xde\0\0\0\0", "bitcode"),
                        (b"\0\3\xfe\xff\0\0\0\0", "end token"), ("float4".encode("utf-16"), "UTF-16"),
                        (b"\x89PNG\0\0\0\0", "neither"), (b"float4 main();", "-p ps_5_0"),
                        (GAME.read_bytes()[:1000], "size"), (bytes(damaged), "checksum")):
        check_refused([], "<stdin>", cause, stdin=data)


def test_formatting():
    check(text_of(GAME).startswith("; SPIR-V\n") and "\n               OpCapability Shader\n" in text_of(GAME))
    check(text_of(GAME, "--formatting=-header,-indent").startswith("OpCapability "))
    check_equal(text_of(GAME, "--formatting=-header", "--formatting=-indent"), text_of(GAME, "--formatting=none"))
    check("; 0x00000014" in text_of(GAME, "--formatting=+offsets"))
    check("%uint" in text_of(GAME) and "%uint" not in text_of(GAME, "--formatting=raw-ids"))
    check("\x1b[" in text_of(GAME, "--formatting=colour") and "\x1b" not in text_of(GAME))
    check("OpName" not in text_of(GAME, "--strip-debug"))


def test_device():
    check("; Version: 1.0\n" in text_of(feature("sm60-empty-ps")))
    check("; Version: 1.3\n" in text_of(feature("sm60-wave-ops-cs")))
    check_refused(["--vulkan=1.0", feature("sm60-wave-ops-cs")], "wave")
    check_refused(["--vulkan=1.0", feature("sm65-triangles-ms")], "mesh")
    check_refused(["--features=-wave-ops", feature("sm60-wave-ops-cs")], "wave")
    check_refused(["--features=-int64", feature("sm60-int64-cs")], "64")
    check_refused(["--features=none", feature("sm60-double-cs")], "64")
    check_refused(["--extensions=-ray-query", feature("sm65-ray-query-cs")], "ray")
    check_refused(["--extensions=none,demote", feature("sm60-rasterizer-ordered-ps")], "interlock")
    check("MaximallyReconvergesKHR" not in text_of(feature("sm60-wave-ops-cs"), "--vulkan=1.3"))
    check("MaximallyReconvergesKHR" in text_of(feature("sm60-wave-ops-cs"), "--extensions=+maximal-reconvergence"))
    discarding = CORPUS / "game/uber-material-ps.dxil"
    check("OpDemoteToHelper" in text_of(discarding) and "OpKill" in text_of(discarding, "--extensions=-demote"))
    check("OriginLowerLeft" in text_of(feature("sm60-empty-ps"), "--fragment-coordinate-origin=lower-left"))


def test_resources():
    one_uav = CORPUS / "shapes/phi_rotation.dxil"
    check("OpTypeImage" in text_of(one_uav))
    check("OpTypeImage" not in text_of(one_uav, "--buffer-uav=storage-buffer"))
    check("OpTypeImage" not in text_of(one_uav, "--raw-storage-buffers"))
    reader = feature("sm60-texture-load-size-cs")
    check("ReadWithoutFormat" in text_of(reader, "--typed-uav=unknown"))
    check("ReadWithoutFormat" in text_of(reader) and "ReadWithoutFormat" not in text_of(reader, "--typed-uav=r32"))

    heaps = feature("sm66-payload-qualifiers-lib"), "-e", "sky"
    bound = text_of(*heaps, "--heap=sampler=9:9", "--heap=sampler=5:41", "--heap=sampled-image=6:42")
    check(all(f" {d}\n" in bound for d in ("DescriptorSet 5", "Binding 41", "DescriptorSet 6", "Binding 42")), bound)
    check_refused([*heaps, "--heap=sampler=5:41"], "heap")

    mesh = f"--mesh-shader={feature('sm65-triangles-ms')}"
    pixel = new_folder() / "pixel.hlsl"
    pixel.write_text("float4 main(nointerpolation float3 n : NORMAL) : SV_Target { return n.xyzz; }")
    check("PerPrimitiveEXT" in text_of(pixel, "-p", "ps_5_0", mesh))
    pixel.write_text("ByteAddressBuffer b; float4 main(nointerpolation float3 n : NORMAL) : SV_Target"
                     "{ if (b.Load(0)) return n.xyzz; return 0; }")
    check_valid("a storage buffer before an attribute of primitives",
                output_of(COMPILER, pixel, "-p", "ps_5_0", "-b", "spirv-binary", "--raw-storage-buffers", mesh))
    pixel.write_text("float4 main(float4 n : NORMAL) : SV_Target { return n; }")
    check_refused([pixel, "-p", "ps_5_0", "-b", "spirv-text", mesh], "mesh shader", "NORMAL0")
    check_refused([GAME, f"--mesh-shader={pixel}"], "--mesh-shader", "pixel.hlsl")


def test_entry_points():
    library = feature("sm63-raytracing-lib")
    check("OpEntryPoint AnyHitKHR" in text_of(library, "-e", "alphaTest"))
    check("OpEntryPoint CallableKHR" in text_of(library, "--entry=checker"))
    check_refused([library, "-e", "absent"], "absent")


def test_views():
    stats = output_of(COMPILER, "--stats", GAME)
    check(b"blocks" in stats and b"\0" not in stats, stats[:200])
    check_equal(output_of(COMPILER, "--dump=stats", GAME), stats)
    out = new_folder() / "out.spv"
    check_equal(output_of(COMPILER, "--stats", GAME, "-o", out), stats)
    check_equal(out.read_bytes(), output_of(COMPILER, GAME))
    done = run(COMPILER, "--stats", GAME, "-o", "-")
    check_equal((done.stdout, done.stderr), (out.read_bytes(), stats))


for test in (test_information, test_bad_command_lines, test_detection, test_formatting, test_device, test_resources,
             test_entry_points, test_views):
    test()
finish()
