"""What instructions mean, after the Direct3D 11 functional specification. Every value is a 32-bit word."""
import math
import re
import struct
from functools import cache

from tpf.assembler import OPCODES, float_bits, parse_word, split

ONES = 0xffffffff


def as_float(word):
    return struct.unpack("<f", struct.pack("<I", word))[0]


def signed(word):
    return word - (word >> 31 << 32)


def to_integer(value, least, most):
    return 0 if math.isnan(value) else int(min(max(value, least), most))


def prefer_number(choose):
    return lambda x, y: y if math.isnan(x) else x if math.isnan(y) else choose(x, y)


def bit_field(is_signed):
    def compute(width, offset, value):
        width, offset = min(width & 31, 32 - (offset & 31)), offset & 31
        field = value >> offset & (1 << width) - 1
        return field - (field >> width - 1 << width) if is_signed and width else field
    return compute


def insert(width, offset, field, base):
    mask = (1 << (width & 31)) - 1 << (offset & 31)
    return field << (offset & 31) & mask | base & ~mask


def to_half(value):
    """Rounds towards zero."""
    if math.isinf(value):
        return 0x7c00 | (value < 0) << 15
    half = struct.unpack("<H", struct.pack("<e", min(max(value, -65504), 65504)))[0]
    return half - (abs(from_half(half)) > abs(value))


def from_half(word):
    return struct.unpack("<e", struct.pack("<H", word & 0xffff))[0]


def masked_differences(reference, source, total):
    pairs = zip(reference.to_bytes(4, "little"), source.to_bytes(4, "little"))
    return total + sum(abs(x - y) for x, y in pairs if x)


def rounded(function):
    return lambda x: math.copysign(function(x), x)


# Arguments have the types of the opcode table, signed or not. A bool stands for a mask, and a pair for two destinations.
OPERATIONS = {
    "add": lambda x, y: x + y, "mul": lambda x, y: x * y, "mad": lambda x, y, z: x * y + z, "div": lambda x, y: x / y,
    "min": prefer_number(min), "max": prefer_number(max), "rcp": lambda x: 1 / x, "frc": lambda x: x - math.floor(x),
    "sqrt": math.sqrt, "rsq": lambda x: x ** -0.5, "exp": lambda x: 2 ** x, "log": math.log2,
    "sincos": lambda x: (math.sin(x), math.cos(x)), "round_ne": rounded(round), "round_ni": rounded(math.floor),
    "round_pi": rounded(math.ceil), "round_z": rounded(math.trunc),
    "eq": lambda x, y: x == y, "ne": lambda x, y: x != y, "lt": lambda x, y: x < y, "ge": lambda x, y: x >= y,
    "ieq": lambda x, y: x == y, "ine": lambda x, y: x != y, "ilt": lambda x, y: x < y, "ige": lambda x, y: x >= y,
    "ult": lambda x, y: x < y, "uge": lambda x, y: x >= y,
    "ftoi": lambda x: to_integer(x, -2 ** 31, 2 ** 31 - 1), "ftou": lambda x: to_integer(x, 0, ONES),
    "itof": float, "utof": float, "f32tof16": to_half, "f16tof32": from_half,
    "iadd": lambda x, y: x + y, "ineg": lambda x: -x, "imad": lambda x, y, z: x * y + z, "umad": lambda x, y, z: x * y + z,
    "imul": lambda x, y: (x * y >> 32, x * y), "umul": lambda x, y: (x * y >> 32, x * y),
    "udiv": lambda x, y: divmod(x, y) if y else (ONES, ONES), "imin": min, "imax": max, "umin": min, "umax": max,
    "uaddc": lambda x, y: (x + y, x + y >> 32), "usubb": lambda x, y: (x - y, int(x < y)),
    "and": lambda x, y: x & y, "or": lambda x, y: x | y, "xor": lambda x, y: x ^ y, "not": lambda x: ~x,
    "ishl": lambda x, y: x << (y & 31), "ishr": lambda x, y: x >> (y & 31), "ushr": lambda x, y: x >> (y & 31),
    "countbits": lambda x: bin(x).count("1"), "bfrev": lambda x: int(f"{x:032b}"[::-1], 2),
    "firstbit_lo": lambda x: (x & -x).bit_length() - 1, "firstbit_hi": lambda x: 32 - x.bit_length() if x else -1,
    "firstbit_shi": lambda x: 32 - max(x, ~x).bit_length() if max(x, ~x) else -1,
    "ubfe": bit_field(False), "ibfe": bit_field(True), "bfi": insert, "msad": masked_differences,
    "mov": lambda x: x, "movc": lambda c, x, y: x if c else y, "swapc": lambda c, x, y: (y, x) if c else (x, y),
}


def compute(name, words):
    """Gives a word for each destination."""
    views = {"f": as_float, "i": signed}
    results = OPERATIONS[name](*(views.get(kind, int)(word) for kind, word in zip(OPCODES[name].sources, words)))
    return [float_bits(value) if isinstance(value, float) else -value & ONES if isinstance(value, bool) else value & ONES
            for value in (results if isinstance(results, tuple) else [results])]


@cache
def parse_operand(text):
    return re.fullmatch(r"(-?)(?:l\((.*)\)|(\w+)(?:\[(?:(.*) \+ )?(\d+)\])?\.([xyzw]+))", text).groups()


class Thread:
    """Runs flow and 32-bit arithmetic on temps and indexable temps. A register is zero until it is written."""

    def __init__(self, lines, registers):
        self.registers, self.code, self.ends, self.labels = registers, [], {}, {}
        opened = []
        for at, line in enumerate(lines):
            mnemonic, _, rest = line.partition(" ")
            name, test = re.fullmatch(r"(\w+?)(?:_(n?z))?", mnemonic).groups() if mnemonic not in OPCODES else (mnemonic, None)
            self.code.append((name, test, split(rest)))
            if name in ("else", "endif", "endloop", "endswitch"):
                self.ends[opened.pop()] = at
            if name in ("if", "else", "loop", "switch"):
                opened.append(at)
            if name in ("case", "default"):
                self.labels[opened[-1], parse_word(rest[2:-1]) if rest else None] = at
            if name == "label":
                self.labels[rest] = at + 1

    def place(self, text):
        _, _, name, relative, offset, _ = parse_operand(text)
        return name, int(offset or 0) + (self.read(relative, 0, "u") if relative else 0)

    def read(self, text, position, kind):
        negate, values, _, _, _, letters = parse_operand(text)
        if values:
            word = parse_word((values.split(", ") * 4)[position])
        else:
            word = self.registers.get((*self.place(text), (letters * 4)[position]), 0)
        return word if not negate else word ^ 1 << 31 if kind in "fx" else -word & ONES

    def calculate(self, name, operands):
        count, writes = len(OPCODES[name].destinations), {}
        for which, destination in enumerate(operands[:count]):
            for letter in destination.split(".")[-1] if destination != "null" else "":
                words = [self.read(source, "xyzw".index(letter), kind)
                         for source, kind in zip(operands[count:], OPCODES[name].sources)]
                writes[(*self.place(destination), letter)] = compute(name, words)[which]
        self.registers.update(writes)

    def run(self, at=0):
        breakable = []
        while True:
            name, test, operands = self.code[at]
            taken = not test or bool(self.read(operands[0], 0, "u")) == (test == "nz")
            if name in OPERATIONS:
                self.calculate(name, operands)
            elif name == "else" or (name == "if" and not taken):
                at = self.ends[at]
            elif name in ("loop", "switch"):
                breakable.append(at)
                if name == "switch":
                    at = self.labels.get((at, self.read(operands[0], 0, "u")), self.labels.get((at, None), self.ends[at] - 1))
            elif name == "endswitch":
                breakable.pop()
            elif name.startswith("break") and taken:
                at = self.ends[breakable.pop()]
            elif name == "endloop" or (name.startswith("continue") and taken):
                while self.code[breakable[-1]][0] != "loop":
                    breakable.pop()
                at = breakable[-1]
            elif name.startswith("call") and taken:
                self.run(self.labels[operands[-1]])
            elif name.startswith("ret") and taken:
                return
            at += 1
