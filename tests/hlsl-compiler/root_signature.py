"""The root signature language. The expected words are what DXC gives for the same text."""
import struct

from harness import COMPILER, check, check_equal, finish, output_of, run

TEXT = ('"RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT | deny_hull_shader_root_access), '
        'RootConstants(b1, num32BitConstants = 3), UAV(space = 2, u5, flags = DATA_VOLATILE), " '
        '"DescriptorTable(CBV(b2, numDescriptors = 4, flags = DESCRIPTORS_VOLATILE | DATA_VOLATILE), '
        'visibility = SHADER_VISIBILITY_PIXEL, SRV(t0, numDescriptors = unbounded, offset = 7)), Static" "Sampler(s3), '
        'StaticSampler(s4, filter = FILTER_COMPARISON_MIN_MAG_MIP_LINEAR, addressV = TEXTURE_ADDRESS_MIRROR_ONCE, '
        'mipLODBias = -1.5f, maxAnisotropy = 2, comparisonFunc = COMPARISON_GREATER, minLOD = 25e-2, maxLOD = 8, '
        'borderColor = STATIC_BORDER_COLOR_OPAQUE_BLACK, space = 1, visibility = SHADER_VISIBILITY_VERTEX)"')
WORDS = [2, 3, 24, 2, 140, 5, 1, 0, 60, 4, 0, 72, 0, 5, 84, 1, 0, 3, 5, 2, 2, 2, 92, 2, 4, 2, 0, 3, 0xffffffff, 0,
         0xffffffff, 0, 0, 0, 7, 85, 1, 1, 1, 0, 16, 4, 2, 0, 0x7f7fffff, 3, 0, 0, 149, 1, 5, 1, 0xbfc00000,
         2, 5, 1, 0x3e800000, 0x41000000, 4, 1, 1]
OLD_TEXT = '"SRV(t1), DescriptorTable(Sampler(s0, numDescriptors = 2))"'
OLD_WORDS = [1, 2, 24, 0, 84, 0, 3, 0, 48, 0, 0, 56, 1, 0, 1, 64, 3, 2, 0, 0, 0xffffffff]
FAULTS = {
    "CBV(t0)": '"t0" where a b register is needed',
    "CBV(space = 1)": "lacks a register",
    "CBV(b0, b1)": "given a register twice",
    "CBV(b4294967296)": "where a b register",
    "CBV(b0": 'ends where ")" is needed',
    "CBV(b0) SRV(t0)": 'where "," is needed',
    "CBV(b0, numDescriptors = 2)": "an argument of this item",
    "CBV(b0, flags = DESCRIPTORS_VOLATILE)": "where a flag is needed",
    "CBV(b0, flags = DATA_STATIC | DATA_VOLATILE)": "contradict",
    "RootConstants(b0)": "lacks num32BitConstants",
    "Sampler(s0)": "must be in a table",
    "DescriptorTable(SRV(t0), Sampler(s0))": "both samplers and views",
    "DescriptorTable(SRV(t0, numDescriptors = 0))": "cannot have 0 descriptors",
    "DescriptorTable(SRV(t0, numDescriptors = unbounded), UAV(u0))": "needs an offset",
    "SRV(t3), DescriptorTable(SRV(t0, numDescriptors = 4))": "t3 of space 0 is bound twice",
    "StaticSampler(s0, filter = FILTER_SOFT)": "not a value of filter",
    "StaticSampler(s0, minLOD = 1e)": "a number",
    "StaticSampler(s0, maxLOD = 1e39)": "fits a float",
}


def shader(text):
    return f"[RootSignature({text})]\nfloat4 main() : SV_Target {{ return 0; }}".encode()


def section_words(container):
    start = container.index(b"RTS0") + 8
    return list(struct.unpack_from(f"<{struct.unpack_from('<I', container, start - 4)[0] // 4}I", container, start))


def alone(profile, text, name="RS"):
    return run(COMPILER, "-x", "hlsl", "-p", profile, "-e", name, stdin=f"#define PART {text}\n#define RS PART".encode())


check_equal(section_words(output_of(COMPILER, "-x", "hlsl", "-p", "ps_5_1", stdin=shader(TEXT))), WORDS)
check_equal(section_words(alone("rootsig_1_1", TEXT).stdout), WORDS)
check_equal(section_words(alone("rootsig_1_0", OLD_TEXT).stdout), OLD_WORDS)
check("no flags in version 1.0" in alone("rootsig_1_0", TEXT).errors)
check('"OTHER" is not a macro' in alone("rootsig_1_1", TEXT, "OTHER").errors)
check("is not a macro that expands to strings" in alone("rootsig_1_1", '"CBV(b0)" 1').errors)
for fault, message in FAULTS.items():
    done = run(COMPILER, "-x", "hlsl", "-p", "ps_5_1", stdin=shader(f'"{fault}"'))
    check(done.returncode == 1 and ":1:1: E5" in done.errors and message in done.errors, f"{fault}: {done.errors}")
finish()
