"""NVAPI's hit objects, which lavapipe lacks. The operands expected are those of SPV_NV_shader_invocation_reorder."""
import re

from harness import COMPILER, TESTS, check, check_equal, check_valid, finish, output_of

LIBRARY = TESTS / "api/shaders/hit-objects-lib.dxil"


def listing(entry):
    flags = "--nvapi=2:7", "--strip-debug", "-e", entry, LIBRARY
    check_valid(entry, output_of(COMPILER, *flags))
    return output_of(COMPILER, "-b", "spirv-text", "--formatting=raw-ids", *flags).decode()


def describe(text, name):
    """A constant's value, a variable's storage class, or else the operation."""
    op, *operands = re.search(rf"{name} = (.*)", text)[1].split()
    if op == "OpConstantComposite":
        return [describe(text, part) for part in operands[1:]]
    if op == "OpConstant":
        return float(operands[1])
    return operands[1] if op == "OpVariable" else op


def names(text, op):
    return re.search(rf"\b{op} (.*)", text)[1].split()


def check_operands(text, op, *expected):
    check_equal([describe(text, name) for name in names(text, op)], list(expected))


def test_making():
    text, ray = listing("main"), ([1, 2, 3], 4, [5, 6, 7], 8)
    attributes = "HitObjectAttributeNV"
    check_operands(text, "OpHitObjectRecordHitNV", "Private", "OpLoad", 111, 113, 112, 114, 115, 116, *ray, attributes)
    check_operands(text, "OpHitObjectRecordHitWithIndexNV", "Private", "OpLoad", 111, 113, 112, 114, 115, *ray, attributes)
    check_operands(text, "OpHitObjectRecordMissNV", "Private", 121, *ray)
    check_operands(text, "OpHitObjectTraceRayNV", "Private", "OpLoad", 1, 101, 102, 103, 104, *ray, "RayPayloadKHR")
    check_operands(text, "OpReorderThreadWithHintNV", 131, 8)
    check_operands(text, "OpReorderThreadWithHitObjectNV", "Private", 132, 8)
    check_operands(text, "OpHitObjectExecuteShaderNV", "Private", "RayPayloadKHR")
    check_operands(text, "OpHitObjectGetAttributesNV", "Private", attributes)
    check(not re.search("OpTraceRay|OpExecuteCallable|CallableData|OpAtomic", text), text)


def test_reading():
    text = listing("main")
    traced = names(text, "OpHitObjectTraceRayNV")[0]
    for maker, question in ("RecordHit", "IsHit"), ("RecordHitWithIndex", "IsMiss"), ("RecordMiss", "IsEmpty"):
        made = names(text, f"OpHitObject{maker}NV")[0]
        check(made != traced and made == names(text, f"OpHitObject{question}NV")[1], question)
    check_equal(re.findall(rf"= OpHitObjectGet(?!Cluster)(\w+)NV %\d+ {traced}\b", text),
                ["InstanceCustomIndex", "InstanceId", "PrimitiveIndex", "GeometryIndex", "HitKind",
                 "ShaderBindingTableRecordIndex", "ShaderRecordBufferHandle", "RayTMin", "RayTMax", "WorldRayOrigin",
                 "WorldRayDirection"])
    # Byte 564 of the record.
    check(re.search(r"OpConstant %\d+ 141\b", text) and "OpReadClockKHR" in text, text)


def test_choosing():
    text = listing("chooses")
    check_equal(describe(text, names(text, "OpHitObjectIsHitNV")[1]), "OpAccessChain")


def test_keeping():
    """The empty object, and two for the loop: the best so far, and the next."""
    text = listing("keeps_best")
    objects = re.search(r"(%\d+) = OpTypeHitObjectNV", text)[1]
    check_equal(describe(text, re.search(rf"OpTypeArray {objects} (%\d+)", text)[1]), 3)
    slot = re.search(rf"{names(text, 'OpHitObjectTraceRayNV')[0]} = OpAccessChain %\d+ %\d+ (%\d+)", text)[1]
    check_equal(describe(text, re.search(rf"{slot} = .* UMin (%\d+)", text)[1]), "OpSelect")


def test_clusters():
    check("SPV_NV_cluster_acceleration_structure" in listing("clusters"))


for test in (test_making, test_reading, test_choosing, test_keeping, test_clusters):
    test()
finish()
