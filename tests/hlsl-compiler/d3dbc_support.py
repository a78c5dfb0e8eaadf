"""Reads, checks and runs the compiler's d3dbc. The rules and layouts are those of Direct3D 9's reference."""
import struct
from collections import namedtuple

from d3dbc.assembler import WITHOUT_DESTINATION, parse
from d3dbc.model import Machine
from harness import COMPILER, check, output_of

# Without arbitrary swizzles, a pixel shader has the first 2, 5 or 8 of these.
SWIZZLES = ["xyzw", "wwww", "xxxx", "yyyy", "zzzz", "yzxw", "zxyw", "wzyx"]
SWIZZLE_COUNTS = {"ps_1_1": 2, "ps_1_3": 2, "ps_1_4": 5, "ps_2_0": 8}
COMPONENTS_READ = {"dp2add": [0, 1], "dp3": [0, 1, 2], "dp4": [0, 1, 2, 3]}
SCALAR = ("rcp", "rsq", "exp", "log", "expp", "sincos")
Constant = namedtuple("Constant", "set index count")


def listing(tokens):
    return output_of(COMPILER, "-x", "d3dbc", "-b", "d3d-asm", "--strip-debug", stdin=tokens).decode()


def broken_rules(profile, instruction, written):
    is_flow = instruction.name in WITHOUT_DESTINATION
    destination, *sources = [None] * is_flow + instruction.operands
    for kind in "cv":
        if len({(x.index, x.address) for x in sources if x.kind == kind}) > 1 + profile.startswith("ps_1"):
            yield "too many registers of one type" if instruction.name != "sincos" else None
    for source in sources:
        swizzle = "".join("xyzw"[i] for i in source.swizzle)
        read = COMPONENTS_READ.get(instruction.name, [0] if is_flow else destination.mask)
        if profile in SWIZZLE_COUNTS and swizzle not in SWIZZLES[:SWIZZLE_COUNTS[profile]]:
            yield "no such swizzle"
        if source.suffix == "abs" and profile[3] < "3":
            yield "no such modifier"
        if source.kind == "r" and any((source.index, source.swizzle[i]) not in written for i in read):
            yield "the temporary was never written"
    if instruction.name in SCALAR and len(set(sources[0].swizzle)) > 1:
        yield "the source must be one component"
    if destination and destination.kind == "oC" and (instruction.name != "mov" or len(destination.mask) < 4):
        yield "a colour must be moved whole" if profile[3] < "3" else None
    if profile < "ps_1_4" and 0 < len({0, 1, 2} & {*destination.mask}) < 3:
        yield "red, green and blue go together"
    if destination and destination.kind == "r":
        written.update((destination.index, i) for i in destination.mask)


def check_rules(case, text):
    (profile, code), written = parse(text), set()
    for instruction in code:
        if instruction.operands and not instruction.name.startswith(("def", "dcl")):
            problems = list(filter(None, broken_rules(profile, instruction, written)))
            check(not problems, f"{case}: {problems} in {instruction}")


def registers_after(text, registers):
    machine = Machine(text, {})
    machine.registers.update({name: list(values) for name, values in registers.items() if name not in machine.registers})
    machine.run(0)
    return machine.registers


def string_at(data, offset):
    return data[offset:data.index(0, offset)].decode()


def constant_entries(tokens):
    """Gives the table's bytes, and each D3DXSHADER_CONSTANTINFO."""
    table = tokens[tokens.index(b"CTAB") + 4:]
    count, start = struct.unpack_from("<2I", table, 12)
    return table, [struct.unpack_from("<I4H2I", table, start + 20 * i) for i in range(count)]


def constant_table(tokens):
    table, entries = constant_entries(tokens)
    return {string_at(table, name): Constant("bics"[kind], index, count) for name, kind, index, count, *_ in entries}


def level_9_parts(section):
    """Gives the tokens, what the runtime fills each constant register with, and each sampler's two registers."""
    size, start, *tables = struct.unpack_from("<2I10H", section, 8)
    rows, samplers = {}, {}
    for i in range(tables[0]):
        buffer, first, count, target, *conversions = struct.unpack_from("<4H4B", section, tables[1] + 12 * i)
        rows.update({f"c{target + row}": (buffer, first + row, conversions) for row in range(count)})
    for i in range(tables[8]):
        kind, target = struct.unpack_from("<2H", section, tables[9] + 4 * i)
        rows[f"c{target}"] = ("runtime", kind, None)
    for i in range(tables[6]):
        texture, sampler, target = struct.unpack_from("<3B", section, tables[7] + 4 * i)
        samplers[f"s{target}"] = texture, sampler
    return section[start:start + size], rows, samplers
