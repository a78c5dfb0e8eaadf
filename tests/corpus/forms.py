"""What execution cannot show: that a shader's source reaches the output as the right hints, modes and versions."""
import re

from harness import COMPILER, CORPUS, check, check_equal, finish, output_of, run


def listing(name, *flags):
    return output_of(COMPILER, "-b", "spirv-text", "--formatting=raw-ids", *flags, CORPUS / f"{name}.dxil").decode()


# A shader, something that its HLSL says, and what the SPIR-V must then hold.
CARRIED = [
    ("shapes/wave_continue", "[loop]", r"OpLoopMerge .* DontUnroll"),
    ("shapes/wave_early_return", "[branch]", r"OpSelectionMerge .* DontFlatten"),
    ("features/sm60-float-math-cs", "precise", r"NoContraction"),
    ("features/sm60-descriptor-arrays-ps", "NonUniformResourceIndex", r"OpDecorate %\d+ NonUniform"),
    ("features/sm62-denorm-preserve-cs", "-denorm preserve", r"DenormPreserve 32"),
    ("features/sm62-denorm-flush-cs", "-denorm ftz", r"DenormFlushToZero 32"),
    ("features/sm60-depth-greater-ps", "SV_DepthGreaterEqual", r"OpExecutionMode .* DepthGreater"),
    ("features/sm60-depth-less-ps", "SV_DepthLessEqual", r"OpExecutionMode .* DepthLess"),
    ("features/sm60-rasterizer-ordered-ps", "RasterizerOrdered", r"OpBeginInvocationInterlockEXT"),
    ("features/sm60-sparse-residency-ps", "CheckAccessFullyMapped", r"OpImageSparseTexelsResident"),
    ("features/sm61-barycentrics-ps", "GetAttributeAtVertex", r"PerVertex(KHR|NV)"),
    ("features/sm64-shading-rate-ps", "SV_ShadingRate", r"BuiltIn ShadingRateKHR"),
    ("features/sm64-shading-rate-vs", "SV_ShadingRate", r"BuiltIn PrimitiveShadingRateKHR"),
    ("features/sm66-derivatives-1d-cs", "ddx", r"DerivativeGroupLinear"),
    # Squares are an optional feature, so threads are renumbered into rows.
    ("features/sm66-derivatives-2d-cs", "ddx", r"DerivativeGroupLinear"),
]
for name, source, output in CARRIED:
    check(source in (CORPUS / f"{name}.hlsl").read_text(), f"{name} does not say {source}")
    check(re.search(output, listing(name)), f"{name} lacks {output}")

# An integer that is also Flat crashes NVK, and RADV does not read it.
per_vertex = listing("features/sm61-barycentrics-ps")
for variable in re.findall(r"(%\d+) PerVertex", per_vertex):
    check(f"{variable} Flat" not in per_vertex, per_vertex)

# Without the device's derivatives, only a single row is sure to fill waves in the order of its threads.
emulated = output_of(COMPILER, "-b", "spirv-text", "--extensions=none", CORPUS / "features/sm66-derivatives-2d-cs.dxil")
check(b"LocalSize 64 1 1" in emulated, emulated)

plain = listing("shapes/phi_rotation")
check(not re.search("NoContraction|NonUniform|Denorm|OpExtension|Coherent", plain), plain)

# Loop-carried values come out as phis, and nothing is left in a function's variables.
for name in "shapes/phi_rotation", "shapes/wave_continue":
    text = listing(name)
    check("OpPhi" in text and not re.search(r"OpVariable %\d+ Function", text), text)

# The lowest version that each needs, by the extensions' specifications.
for name, minor in [("shapes/phi_rotation", 0), ("features/sm60-wave-ops-cs", 3), ("features/sm65-ray-query-cs", 4),
                    ("features/sm65-triangles-ms", 4), ("features/sm63-raytracing-lib", 4)]:
    check_equal((name, output_of(COMPILER, CORPUS / f"{name}.dxil")[5]), (name, minor))

for name, flag, cause in [("features/sm60-wave-ops-cs", "--vulkan=1.0", "Vulkan 1.1"),
                          ("features/sm60-int64-cs", "--features=-int64", "64-bit integers"),
                          ("features/sm65-ray-query-cs", "--extensions=-ray-query", "SPV_KHR_ray_query"),
                          ("features/sm66-descriptor-heaps-ps", "--extensions=-descriptor-indexing", "SPV_EXT_descriptor_indexing")]:
    done = run(COMPILER, flag, CORPUS / f"{name}.dxil")
    check(done.returncode and cause in done.errors and not done.stdout, f"{name}: {done.errors}")
finish()
