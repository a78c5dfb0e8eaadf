"""Our disassembler against SPIRV-Tools: spirv-as must read our text back to the same words."""
import random
import re
import struct

from harness import BUILD, TESTS, check, check_equal, finish, output_of, run, spirv_tool

COLOUR, INDENT, OFFSETS, HEADER, RAW_IDS = 1, 2, 4, 8, 16
DISASSEMBLE = BUILD / "tests/spirv-text/disassemble"
SPIRV_AS, SPIRV_DIS = spirv_tool("spirv-as"), spirv_tool("spirv-dis")


def assemble(text, *flags):
    return output_of(SPIRV_AS, *flags, "-o", "-", "-", stdin=text)


def disassemble(module, flags):
    return output_of(DISASSEMBLE, flags, stdin=module)


def module_of(*instructions):
    words = [word for opcode, *rest in instructions for word in (opcode | len(rest) + 1 << 16, *rest)]
    return struct.pack(f"<{5 + len(words)}I", 0x07230203, 0x10000, 0, 10000, 0, *words)


def check_round_trip(module):
    check_equal(assemble(disassemble(module, RAW_IDS), "--preserve-numeric-ids")[20:], module[20:])
    # The assembler numbers ids by first appearance, whatever they are called.
    check_equal(assemble(disassemble(module, INDENT | OFFSETS)), assemble(disassemble(module, RAW_IDS)))


def test_forms():
    module = assemble((TESTS / "spirv-text/forms.spvasm").read_bytes())
    check_round_trip(module)
    for flags, theirs in (RAW_IDS | INDENT, []), (RAW_IDS, ["--no-indent"]), (RAW_IDS | OFFSETS, ["--no-indent", "--offsets"]):
        expected = output_of(SPIRV_DIS, "--raw-id", "--no-header", "--no-color", *theirs, "-", stdin=module)
        check_equal(disassemble(module, flags).decode(), re.sub(r" +; 0x", " ; 0x", expected.decode()))

    text = disassemble(module, HEADER).decode()
    for name in "v4float mat3v4float _arr_v4float_uint_3 int_n5 gl_GlobalInvocationId main _7_up_ true".split():
        check(f"\n%{name} = " in text, name)
    check(text.startswith("; SPIR-V\n; Version: 1."), text)
    coloured = disassemble(module, HEADER | COLOUR).decode()
    check(coloured != text and re.sub("\x1b\\[\\d+m", "", coloured) == text)


def test_floats():
    generator = random.Random(1)
    for width, fraction in (16, 10), (32, 23), (64, 52):
        exponents = (0, 1, (1 << width - fraction - 2) - 1, (1 << width - fraction - 1) - 2, (1 << width - fraction - 1) - 1)
        patterns = [sign << width - 1 | exponent << fraction | low for sign in (0, 1) for exponent in exponents
                    for low in (0, 1, 1 << fraction - 1, (1 << fraction) - 1)]
        patterns += [generator.getrandbits(width) for _ in range(2000)]
        constants = [(43, 1, 2 + i, *([bits] if width < 64 else [bits & 0xFFFFFFFF, bits >> 32]))
                     for i, bits in enumerate(patterns)]
        check_round_trip(module_of((22, 1, width), *constants))


def test_beyond_the_grammar():
    module = module_of((17, 0x7FFFFFF0), (247, 1, 0x40000000), (0xFFF0, 1, 2, 3), (16, 1, 6023))
    check_equal(disassemble(module, RAW_IDS).decode().splitlines(), [
        "OpCapability !2147483632", "OpSelectionMerge %1 !1073741824", "!0x4fff0 !1 !2 !3",
        "OpExecutionMode %1 MaximallyReconvergesKHR"])
    check_equal(disassemble(module_of((5, 1, int.from_bytes(b"a\n\x1b\0", "little"))), 0), b'OpName %a__ "a??"\n')


def test_malformed():
    for module in b"", module_of() + bytes(4), module_of((17, 1))[:-4], module_of((19, 10000)):
        done = run(DISASSEMBLE, 0, stdin=module)
        check(done.returncode == 1 and "SPIR-V" in done.errors, done.errors)


test_forms()
test_floats()
test_beyond_the_grammar()
test_malformed()
finish()
