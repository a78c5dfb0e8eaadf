"""An interpreter of shader models 1 to 3, after the pseudocode of Direct3D 9's reference. It has no textures."""
import math
import operator
from collections import defaultdict

from d3dbc.assembler import parse

VERTEX_FLOAT_COUNT = 256
COMPARE = {"gt": operator.gt, "eq": operator.eq, "ge": operator.ge, "lt": operator.lt, "ne": operator.ne,
           "le": operator.le}
SCALES = {"x2": 2, "x4": 4, "x8": 8, "d2": 1 / 2, "d4": 1 / 4, "d8": 1 / 8}
MODIFIERS = {"": lambda x: x, "bias": lambda x: x - 0.5, "bx2": lambda x: 2 * x - 1, "x2": lambda x: 2 * x, "abs": abs}


def times(x, y):
    return x * y if x and y else 0.0


def dot(x, y, count):
    return sum(map(times, x[:count], y[:count]))


def log(x):
    return math.log2(abs(x)) if x else -math.inf


def lit(v):
    return [1, max(v[0], 0), v[1] ** max(-127.9961, min(v[3], 127.9961)) if v[0] > 0 and v[1] > 0 else 0, 1]


EACH = {
    "mov": lambda x: x, "add": operator.add, "sub": operator.sub, "mul": times, "min": min, "max": max, "abs": abs,
    "mad": lambda x, y, z: times(x, y) + z, "lrp": lambda x, y, z: times(x, y - z) + z,
    "slt": lambda x, y: float(x < y), "sge": lambda x, y: float(x >= y), "frc": lambda x: x - math.floor(x),
    "cmp": lambda x, y, z: y if x >= 0 else z, "cnd": lambda x, y, z: y if x > 0.5 else z,
    "sgn": lambda x, *scratch: float(x > 0) - float(x < 0),
    "mova": round,
}
WHOLE = {
    "rcp": lambda v: [1 / v[3] if v[3] else math.inf] * 4,
    "rsq": lambda v: [abs(v[3]) ** -0.5 if v[3] else math.inf] * 4,
    "exp": lambda v: [2 ** v[3]] * 4, "expp": lambda v: [2 ** v[3]] * 4,
    "log": lambda v: [log(v[3])] * 4, "logp": lambda v: [log(v[3])] * 4,
    "pow": lambda x, y: [abs(x[3]) ** y[3]] * 4,
    "dp3": lambda x, y: [dot(x, y, 3)] * 4, "dp4": lambda x, y: [dot(x, y, 4)] * 4,
    "dp2add": lambda x, y, z: [dot(x, y, 2) + z[3]] * 4,
    "crs": lambda x, y: [x[i - 2] * y[i - 1] - x[i - 1] * y[i - 2] for x, y in [(x[:3], y[:3])] for i in range(3)],
    "nrm": lambda v: [x / math.sqrt(dot(v, v, 3)) if any(v[:3]) else 0 for x in v],
    "sincos": lambda v, *series: [math.cos(v[3]), math.sin(v[3])],
    "lit": lit, "dst": lambda x, y: [1, times(x[1], y[1]), x[2], y[3]],
}


class Break(Exception):
    pass


class Return(Exception):
    pass


class Machine:
    """"constants" maps names such as "c3", "i0" and "b1" to four values."""

    def __init__(self, text, constants):
        self.profile, self.code = parse(text)
        self.registers = defaultdict(lambda: [0.0] * 4, {name: list(values) for name, values in constants.items()
                                                        if int(name[1:]) < VERTEX_FLOAT_COUNT})
        self.counters, self.before = [], None
        for instruction in self.code:
            if instruction.name.startswith("def"):
                values = [value == "true" if instruction.name == "defb" else float(value) for value in instruction.values]
                self.registers[self.name_of(instruction.operands[0])] = (values * 4)[:4]

    def name_of(self, operand, row=0):
        if operand.address == "aL":
            row += self.counters[-1]
        elif operand.address:
            row += int(self.registers["a0"]["xyzw".index(operand.address[-1])])
        return f"{operand.kind}{operand.index + row}"

    def read(self, operand, row=0):
        values = (self.before or self.registers).get(self.name_of(operand, row), [0.0] * 4)
        if operand.kind == "c" and self.profile.startswith("ps_1"):
            values = [max(-1, min(value, 1)) for value in values]
        finish = {"": lambda x: x, "-": operator.neg, "1-": lambda x: 1 - x, "!": operator.not_}[operand.prefix]
        return [finish(MODIFIERS[operand.suffix](values[i])) for i in operand.swizzle]

    def compute(self, instruction):
        name, sources = instruction.name, instruction.operands[1:]
        if name in ("m4x4", "m4x3", "m3x4", "m3x3", "m3x2"):
            return [dot(self.read(sources[0]), self.read(sources[1], row), int(name[1])) for row in range(int(name[3]))]
        values = [self.read(source) for source in sources]
        if name == "setp":
            return list(map(COMPARE[instruction.suffixes[0]], *values))
        if name == "expp" and self.profile == "vs_1_1":
            x = values[0][3]
            return [2 ** math.floor(x), x - math.floor(x), 2 ** x, 1]
        if name == "mov" and instruction.operands[0].kind == "a":
            return [math.floor(x) for x in values[0]]
        return list(map(EACH[name], *values)) if name in EACH else WHOLE[name](*values)

    def write(self, instruction, values):
        destination = instruction.operands[0]
        allowed = self.read(instruction.predicate) if instruction.predicate else [True] * 4
        for i in destination.mask:
            value = values[i] * math.prod(SCALES.get(suffix, 1) for suffix in instruction.suffixes)
            if allowed[i]:
                self.registers[self.name_of(destination)][i] = \
                    max(0, min(value, 1)) if "sat" in instruction.suffixes else value

    def holds(self, instruction, operands):
        values = [self.read(operand)[0] for operand in operands]
        return COMPARE[instruction.suffixes[0]](*values) if len(values) == 2 else all(values)

    def skip(self, index):
        """Gives the "else" or the end that belongs to the construct at "index"."""
        index += 1
        while self.code[index].name not in ("else", "endif", "endloop", "endrep"):
            if self.code[index].name in ("if", "loop", "rep"):
                index = self.end_of(index)
            index += 1
        return index

    def end_of(self, index):
        index = self.skip(index)
        return self.skip(index) if self.code[index].name == "else" else index

    def repeat(self, index):
        instruction = self.code[index]
        count, start, step, _ = map(int, self.read(instruction.operands[-1]))
        depth = len(self.counters)
        try:
            for i in range(count):
                self.counters[depth:] = [start + i * step] if instruction.name == "loop" else []
                self.run(index + 1)
        except Break:
            pass
        finally:
            del self.counters[depth:]

    def call(self, label):
        try:
            self.run(1 + next(i for i, other in enumerate(self.code)
                              if other.name == "label" and other.operands == [label]))
        except Return:
            pass

    def run(self, index):
        while index < len(self.code) and self.code[index].name not in ("else", "endif", "endloop", "endrep"):
            instruction = self.code[index]
            name, operands = instruction.name, instruction.operands
            if name == "if":
                if self.holds(instruction, operands):
                    self.run(index + 1)
                elif self.code[self.skip(index)].name == "else":
                    self.run(self.skip(index) + 1)
                index = self.end_of(index)
            elif name in ("loop", "rep"):
                self.repeat(index)
                index = self.end_of(index)
            elif name in ("break", "breakp") and self.holds(instruction, operands):
                raise Break
            elif name in ("call", "callnz") and self.holds(instruction, operands[1:]):
                self.call(operands[0])
            elif name == "ret":
                raise Return
            elif not name.startswith(("def", "dcl", "break", "call", "nop")):
                following = self.code[index + 1:index + 2]
                values = self.compute(instruction)
                is_paired = following and following[0].coissued
                self.before = {key: list(value) for key, value in self.registers.items()} if is_paired else None
                self.write(instruction, values)
            index += 1


def execute(text, constants, result):
    machine = Machine(text, constants)
    try:
        machine.run(0)
    except Return:
        pass
    values = machine.registers[result]
    return [max(0, min(value, 1)) for value in values] if text.startswith("ps_1") else values
