"""What lavapipe cannot show about resources and stages, since it runs the wrong form as well as the right one.
The shaders are model-written, and each .dxil file is DXC's output for the flags on its source's first line."""
import re
import struct
from pathlib import Path

from harness import COMPILER, CORPUS, TESTS, check, check_equal, check_valid, finish, output_of, run

SHADERS = Path(__file__).parent / "shaders"


def listing(path, *flags):
    check_valid(path.name, output_of(COMPILER, "-b", "spirv-binary", *flags, path))
    return output_of(COMPILER, "-b", "spirv-text", "--formatting=raw-ids", *flags, path).decode()


def own(name, *flags):
    return listing(SHADERS / f"{name}.dxil", *flags)


def definition(text, name):
    return re.search(rf"{name} = (.*)", text)[1].split()


def image_formats(text):
    return sorted(line.split()[-1] for line in text.splitlines() if "OpTypeImage" in line)


def test_formats():
    from_hlsl = SHADERS / "typed-uav-cs.hlsl", "-p", "cs_5_0"
    check_equal(image_formats(own("typed-uav-cs")), ["Unknown"])
    check_equal(image_formats(listing(*from_hlsl)), ["Unknown"])
    check_equal(image_formats(own("typed-uav-cs", "--typed-uav=r32")), ["R32f"])

    text = own("heap-formats-cs")
    check_equal(image_formats(text), ["R32ui", "Unknown"])
    for image in re.findall(r"(?:OpImageRead %\d+|OpImageWrite) (%\d+)", text) or [None]:
        check_equal(definition(text, definition(text, image)[1])[-1], "Unknown")


def test_aliases():
    from_hlsl = SHADERS / "uavs-may-alias-cs.hlsl", "-p", "cs_5_0"
    for text in own("uavs-may-alias-cs", "--raw-storage-buffers"), listing(*from_hlsl, "--raw-storage-buffers"):
        check(text.count("Aliased") == 2 and "NonWritable" not in text, text)
    text = own("uavs-distinct-cs", "--raw-storage-buffers")
    check("Aliased" not in text and "NonWritable" in text, text)


def test_scalarised_atomics():
    text = listing(SHADERS / "buffer-array-atomic-cs.hlsl", "-p", "cs_5_1", "--raw-storage-buffers")
    pointer = re.search(r"OpAtomicIAdd %\d+ (%\d+)", text)[1]
    check_equal(definition(text, definition(text, pointer)[3])[0], "OpGroupNonUniformBroadcastFirst")
    check("OpLoopMerge" in text and f"{pointer} NonUniform" in text, text)
    # A block that only leads out of the loop is one that a driver may run after it.
    after_atomic = re.search(r"OpAtomicIAdd.*\n *OpBranch (%\d+)", text)[1]
    check(after_atomic != re.search(r"OpLoopMerge (%\d+)", text)[1], text)


def bound_names(shader):
    rows = [line.split() for line in output_of(COMPILER, "--dump=bindings", stdin=shader).decode().splitlines()[1:]]
    return {row[0] for row in rows if row and "unused" not in row}


def test_choices_use_their_own_bindings():
    """The runner's heaps mirror its registers, so an access that strays into a heap still passes there."""
    check_equal(bound_names((SHADERS / "chosen-constants-cs.dxil").read_bytes()), {"lights", "sun", "results"})
    words = (TESTS / "hlsl/resource-choice.shader_test").read_text().split("-hex]")[1].split("[test]")[0].split()
    check_equal(bound_names(b"".join(struct.pack("<I", int(word, 16)) for word in words)),
                {"a", "b", "near", "far", "wraps", "clamps", "result", "ResourceDescriptorHeap"})


def test_signed_shorts():
    text = own("signed-shorts-cs")
    types = re.findall(r"(?:OpSDiv|OpShiftRightArithmetic) (%\d+)", text)
    check_equal([definition(text, type)[1] for type in types], ["32"] * 3)


def test_ray_interface():
    for entry in "hit", "report":
        text = own("ray-interface-lib", "-e", entry)
        array = definition(text, re.search(r"OpVariable (%\d+) HitAttributeKHR", text)[1])[2]
        check_equal(definition(text, definition(text, array)[1]), ["OpTypeFloat", "32"])
    for entry, storage in ("miss", "IncomingRayPayloadKHR"), ("called", "IncomingCallableDataKHR"):
        text = own("ray-interface-lib", "-e", entry)
        variable = re.search(rf"(%\d+) = OpVariable %\d+ {storage}", text)
        check(variable and variable[1] in re.search("OpEntryPoint.*", text)[0].split(), text)


def record_words(text):
    record = re.search(r"(%\d+) = OpVariable %\d+ ShaderRecordBufferKHR", text)[1]
    return sorted({int(definition(text, word)[2]) for word in re.findall(rf"OpAccessChain %\d+ {record} %\d+ (%\d+)", text)})


def sets(text):
    return sorted(re.findall(r"DescriptorSet (\d+)", text))


def test_local_root_signatures():
    library = SHADERS / "local-signatures-lib.dxil"
    text = listing(library, "-e", "hit")
    check_equal((record_words(text), sets(text)), ([0, 1, 2, 4, 5, 6], ["0", "1"]))
    check("PhysicalStorageBuffer" in text and "NonUniform" in text, text)
    check(any(definition(text, step)[2:] == ["5"] for step in re.findall(r"OpIAdd %\d+ %\d+ (%\d+)", text)), text)
    check("static sampler" in run(COMPILER, "-e", "hit", library).errors)

    text = listing(library, "-e", "by_default")
    check_equal((record_words(text), sets(text)), ([7, 8, 9], ["0"]))
    text = listing(library, "-e", "addressed")
    check_equal((record_words(text), sets(text)), ([0, 1], []))
    done = run(COMPILER, "-e", "torn", library)
    check(done.returncode and "mixed and other both apply to torn" in done.errors, done.errors)


def test_derivatives():
    text = listing(CORPUS / "features/sm66-derivatives-2d-cs.dxil", "--extensions=-compute-derivatives")
    check("OpGroupNonUniformQuad" in text and not re.search("Derivative|OpDPd|ImplicitLod|OpImageQueryLod", text), text)


def test_fields_share_their_index():
    text = listing(SHADERS / "fields-cs.hlsl", "-p", "cs_5_0", "--raw-storage-buffers")
    check(text.count("OpIMul") == 1 and text.count("OpLoad") >= 3, text)


test_formats()
test_aliases()
test_scalarised_atomics()
test_choices_use_their_own_bindings()
test_signed_shorts()
test_ray_interface()
test_local_root_signatures()
test_derivatives()
test_fields_share_their_index()
finish()
