"""Runs random expressions, and compares their results with a model's. They aim at folding, lowering, modifiers and
swizzles, so constants and values that are known only at run time are mixed freely.
Usage: expressions.py [FIRST_SEED COUNT [print]]"""
import ctypes
import math
import operator
import random
import struct
from collections import namedtuple

from support import run_random_scripts

THREADS = 4
STATEMENTS = 16
MASK = 0xffffffff
INT_MIN = -1 << 31
# Floats are small multiples of this, so that no order of evaluation or fusion rounds them.
FLOAT_STEP = 1 / 64
FLOAT_LIMIT = 1024

SAMPLES = {
    "bool": [0, 1],
    "uint": [0, 1, 1, 2, 3, 4, 5, 7, 8, 16, 24, 31, 32, 33, 255, 256, 0xffff, 0x7fffffff, 0x80000000, 0xfffffffe, MASK],
    "int": [0, 1, 1, -1, -1, 2, -2, 3, -3, 4, -4, 7, -8, 16, 31, 32, 255, -256, 0x7fffffff, INT_MIN, INT_MIN + 1],
    "float": [0, 0, 1, 1, -1, -1, 2, -2, 0.5, -0.5, 0.25, 0.75, 1.5, -1.5, 2.5, -2.5, 3, 4, -7.25, 16],
}
INTEGERS = ["int", "uint"]
NUMBERS = ["int", "uint", "float"]

# "values" has a list of components for each thread.
Value = namedtuple("Value", "text type width values")


class Undefined(Exception):
    """HLSL gives the operation no single result for these operands."""


def require(condition):
    if not condition:
        raise Undefined


def as_type(x, type):
    if type == "bool":
        return int(x != 0)
    if type == "float":
        require(abs(x) < FLOAT_LIMIT and x % FLOAT_STEP == 0)
        return float(x)
    require(not isinstance(x, float) or type == "int" or x > -1)
    return int(x) & MASK if type == "uint" else (int(x) - INT_MIN & MASK) + INT_MIN


def quotient(a, b):
    require(b != 0 and (a, b) != (INT_MIN, -1))
    return abs(a) // abs(b) * (-1 if (a < 0) != (b < 0) else 1)


def float_quotient(a, b):
    require(abs(math.frexp(b)[0]) == 0.5)
    return a / b


def float_remainder(a, b):
    return a - math.trunc(float_quotient(a, b)) * b


def clamp(x, low, high):
    require(low <= high)
    return min(max(x, low), high)


def product(a, b):
    return as_type(a * b, "float") if isinstance(a, float) else a * b


def half_bits(x):
    packed = struct.pack("<e", x)
    require(x != 0 and struct.unpack("<e", packed)[0] == x)
    return int.from_bytes(packed, "little")


def sign(x):
    return (x > 0) - (x < 0)


# The form, the types that its operands may have, its result's type if that is another, and its model.
OPERATIONS = [
    ("({} + {})", NUMBERS, None, operator.add),
    ("({} - {})", NUMBERS, None, operator.sub),
    ("({} * {})", NUMBERS, None, operator.mul),
    ("(-{})", NUMBERS, None, operator.neg),
    ("({} * {} + {})", NUMBERS, None, lambda a, b, c: product(a, b) + c),
    ("({} - {} * {})", NUMBERS, None, lambda a, b, c: a - product(b, c)),
    ("mad({}, {}, {})", NUMBERS, None, lambda a, b, c: product(a, b) + c),
    ("min({}, {})", NUMBERS, None, min),
    ("max({}, {})", NUMBERS, None, max),
    ("clamp({}, {}, {})", NUMBERS, None, clamp),
    ("abs({})", ["int", "float"], None, abs),
    ("sign({})", ["int", "float"], "int", sign),
    ("({} / {})", INTEGERS, None, quotient),
    ("({} % {})", INTEGERS, None, lambda a, b: a - quotient(a, b) * b),
    ("({} & {})", INTEGERS, None, operator.and_),
    ("({} | {})", INTEGERS, None, operator.or_),
    ("({} ^ {})", INTEGERS, None, operator.xor),
    ("(~{})", INTEGERS, None, operator.invert),
    ("({} << {})", INTEGERS, None, lambda a, b: a << (b & 31)),
    ("({} >> {})", INTEGERS, None, lambda a, b: a >> (b & 31)),
    ("countbits({})", ["uint"], None, lambda a: bin(a).count("1")),
    ("reversebits({})", ["uint"], None, lambda a: int(f"{a:032b}"[::-1], 2)),
    ("firstbitlow({})", ["uint"], None, lambda a: (a & -a).bit_length() - 1),
    ("firstbithigh({})", INTEGERS, None, lambda a: max(a, ~a).bit_length() - 1),
    ("asint({})", ["uint"], "int", int),
    ("asuint({})", ["int"], "uint", int),
    ("({} / {})", ["float"], None, float_quotient),
    ("({} % {})", ["float"], None, float_remainder),
    ("fmod({}, {})", ["float"], None, float_remainder),
    ("floor({})", ["float"], None, math.floor),
    ("ceil({})", ["float"], None, math.ceil),
    ("trunc({})", ["float"], None, math.trunc),
    ("round({})", ["float"], None, round),
    ("frac({})", ["float"], None, lambda a: a % 1),
    ("saturate({})", ["float"], None, lambda a: clamp(a, 0, 1)),
    ("step({}, {})", ["float"], None, operator.le),
    ("lerp({}, {}, {})", ["float"], None, lambda a, b, t: a - product(a, t) + product(b, t)),
    ("f32tof16({})", ["float"], "uint", half_bits),
    ("f16tof32(f32tof16({}))", ["float"], None, lambda a: half_bits(a) and a),
    ("({} < {})", NUMBERS, "bool", operator.lt),
    ("({} <= {})", NUMBERS, "bool", operator.le),
    ("({} > {})", NUMBERS, "bool", operator.gt),
    ("({} >= {})", NUMBERS, "bool", operator.ge),
    ("({} == {})", list(SAMPLES), "bool", operator.eq),
    ("({} != {})", list(SAMPLES), "bool", operator.ne),
    ("(!{})", list(SAMPLES), "bool", operator.not_),
    ("({} && {})", list(SAMPLES), "bool", lambda a, b: a and b),
    ("({} || {})", list(SAMPLES), "bool", lambda a, b: a or b),
]


def rounded(x):
    return ctypes.c_float(x).value


def ignoring_nan(function):
    return lambda *operands: function([x for x in operands if not math.isnan(x)], default=math.nan)


def if_finite(function):
    return lambda x: float(function(x)) if math.isfinite(x) else x


EXTREMES = [0.0, -0.75, 1.5, -3.0, 2.0 ** 31, -2.0 ** 31, 2.0 ** 31 - 128, 2.0 ** 32, 2.0 ** 32 - 256, 2.0 ** 100,
            -2.0 ** 100, math.inf, -math.inf, math.nan]
# These give the bounds by which a conversion's guards are left out.
EXTREME_OPERATIONS = [
    ("min({}, {})", ignoring_nan(min)),
    ("max({}, {})", ignoring_nan(max)),
    ("min({}, 300.0f)", lambda x: ignoring_nan(min)(x, 300.0)),
    ("max({}, -300.0f)", lambda x: ignoring_nan(max)(x, -300.0)),
    ("saturate({})", lambda x: min(ignoring_nan(max)(x, 0.0), 1.0)),
    ("abs({})", abs),
    ("(-{})", operator.neg),
    ("floor({})", if_finite(math.floor)),
    ("ceil({})", if_finite(math.ceil)),
    ("round({})", if_finite(round)),
    ("({} * 2.0f)", lambda x: rounded(x * 2)),
    ("({} * -4294967296.0f)", lambda x: rounded(x * -2 ** 32)),
]


def type_name(type, width):
    return type if width == 1 else f"{type}{width}"


def literal(x, type):
    return {"bool": str(bool(x)).lower(), "uint": f"{x}u", "int": f"int({x})", "float": f"({x:.6f}f)"}[type]


def combine(text, type, width, function, *operands):
    """The function takes one thread's components of each operand, and gives those of the result."""
    threads = zip(*(operand.values for operand in operands))
    return Value(text, type, width, [[as_type(x, type) for x in function(*thread)] for thread in threads])


def by_component(form, type, width, function, *operands):
    def apply(*vectors):
        return [function(*(vector[i % len(vector)] for vector in vectors)) for i in range(width)]

    return combine(form.format(*(operand.text for operand in operands)), type, width, apply, *operands)


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.variables = [Value("id", "uint", 1, [[thread] for thread in range(THREADS)])]

    def number(self, type):
        if type in INTEGERS and self.random.random() < 0.15:
            return as_type(self.random.getrandbits(32), type)
        return as_type(self.random.choice(SAMPLES[type]), type)

    def constant(self, type, width, depth):
        numbers = [self.number(type) for _ in range(width)]
        text = f"{type_name(type, width)}({', '.join(literal(x, type) for x in numbers)})"
        return Value(text, type, width, [numbers] * THREADS)

    def swizzled(self, source, width):
        lanes = [self.random.randrange(source.width) for _ in range(width)]
        return combine(f"({source.text}).{''.join('xyzw'[lane] for lane in lanes)}", source.type, width,
                       lambda vector: [vector[lane] for lane in lanes], source)

    def variable(self, type, width, depth):
        return self.swizzled(self.random.choice([v for v in self.variables if v.type == type]), width)

    def swizzle(self, type, width, depth):
        return self.swizzled(self.expression(type, self.random.randint(1, 4), depth), width)

    def construction(self, type, width, depth):
        require(width > 1)
        split = self.random.randrange(1, width)
        first, second = self.expression(type, split, depth), self.expression(type, width - split, depth)
        return combine(f"{type}{width}({first.text}, {second.text})", type, width, operator.add, first, second)

    def conversion(self, type, width, depth):
        source = self.expression(self.random.choice(list(SAMPLES)), width, depth)
        return by_component(f"{type_name(type, width)}({{}})", type, width, lambda x: x, source)

    def operation(self, type, width, depth):
        choices = [(form, operand_type, model) for form, types, result, model in OPERATIONS for operand_type in types
                   if (result or operand_type) == type]
        form, operand_type, model = self.random.choice(choices)
        # A scalar after the first operand is repeated.
        widths = [width] + [self.random.choice([width, width, 1]) for _ in range(form.count("{}") - 1)]
        operands = [self.expression(operand_type, its_width, depth) for its_width in widths]
        return by_component(f"{type_name(type, width)}({form})", type, width, model, *operands)

    def selection(self, type, width, depth):
        condition_type = self.random.choice(["bool", "bool", *NUMBERS])
        condition = self.expression(condition_type, self.random.choice([1, width]), depth)
        arms = [self.expression(type, width, depth) for _ in range(2)]
        return by_component("({} ? {} : {})", type, width, lambda c, a, b: a if c else b, condition, *arms)

    def subscript(self, type, width, depth):
        require(width == 1)
        vector, index = self.expression(type, self.random.randint(2, 4), depth), self.expression("uint", 1, depth)
        return combine(f"({vector.text})[{index.text} % {vector.width}u]", type, 1,
                       lambda components, i: [components[i[0] % len(components)]], vector, index)

    def reduction(self, type, width, depth):
        require(width == 1)
        size = self.random.randint(2, 4)
        if type == "bool":
            function, vector = self.random.choice([any, all]), self.expression(self.random.choice(NUMBERS), size, depth)
            return combine(f"{function.__name__}({vector.text})", type, 1, lambda a: [function(a)], vector)
        a, b = (self.expression(type, size, depth) for _ in range(2))
        return combine(f"dot({a.text}, {b.text})", type, 1, lambda x, y: [sum(map(product, x, y))], a, b)

    def extreme(self, depth):
        """A scalar float of any size. It is no Value, so that it reaches only these operations and a conversion."""
        if depth <= 0:
            index, integer = self.expression("uint", 1, 0), self.expression(self.random.choice(INTEGERS), 1, 1)
            return self.random.choice([
                (f"extremes[{index.text} % {len(EXTREMES)}u]", [EXTREMES[i % len(EXTREMES)] for i, in index.values]),
                (f"float({integer.text})", [rounded(x) for x, in integer.values])])
        form, model = self.random.choice(EXTREME_OPERATIONS)
        operands = [self.extreme(depth - self.random.randint(1, 2)) for _ in range(form.count("{}"))]
        return form.format(*(text for text, _ in operands)), list(map(model, *(values for _, values in operands)))

    def saturating_conversion(self, type, width, depth):
        require(type in INTEGERS and width == 1)
        text, values = self.extreme(self.random.randint(0, 3))
        low, high = (0, MASK) if type == "uint" else (INT_MIN, ~INT_MIN)
        return Value(f"{type}({text})", type, 1, [[0 if math.isnan(x) else int(clamp(x, low, high))] for x in values])

    def expression(self, type, width, depth):
        makers = [self.constant, self.constant, self.variable, self.variable, self.variable]
        if depth > 0:
            makers += [self.operation] * 14 + [self.conversion, self.selection] * 2
            makers += [self.swizzle, self.construction, self.subscript, self.reduction]
            makers += [self.saturating_conversion] * 2
        while True:
            try:
                return self.random.choice(makers)(type, width, depth - 1)
            except Undefined:
                pass

    def inputs(self):
        """Each type has a vector that all threads share, and one of their own. Gives the lines that set them."""
        lines = []
        for row, type in enumerate(NUMBERS):
            rows = [[self.number(type) for _ in range(4)] for _ in range(1 + THREADS)]
            self.variables.append(Value(f"{type}s[0]", type, 4, rows[:1] * THREADS))
            self.variables.append(Value(f"{type}s[id + 1]", type, 4, rows[1:]))
            lines += [f"uniform {4 * (row * (1 + THREADS) + i)} {type}4 {' '.join(map(str, numbers))}\n"
                      for i, numbers in enumerate(rows)]
        lines += [f"uniform {4 * (len(NUMBERS) * (1 + THREADS) + i)} float {x}\n" for i, x in enumerate(EXTREMES)]
        self.variables.append(by_component("({} > 1)", "bool", 4, lambda x: x > 1, self.variables[2]))
        return "".join(lines)

    @staticmethod
    def as_int4(value):
        """A float is shown in steps, and not as its bits, because the sign of a zero is not certain."""
        scale = round(1 / FLOAT_STEP) if value.type == "float" else 1
        lanes = ("xyzw"[:value.width] * 4)[:4]
        return by_component(f"int4({{}}.{lanes} * {scale})", "int", 4, lambda x: int(x * scale), value)

    def script(self):
        """Each thread is a column of pixels, and each statement a row."""
        uniforms, statements, probes = self.inputs(), "", ""
        for row in range(STATEMENTS):
            value = self.expression(self.random.choice(list(SAMPLES)), self.random.randint(1, 4), 3)
            self.variables.append(value._replace(text=f"v{row}"))
            shown = self.as_int4(self.variables[-1])
            statements += f"const {type_name(value.type, value.width)} v{row} = {value.text};\n"
            statements += f"results[{row}] = {shown.text};\n"
            probes += f"probe (0, {row}) i32{[x for thread in shown.values for x in thread]}\n"
        declarations = "".join(f"{type}4 {type}s[{1 + THREADS}];\n" for type in NUMBERS)
        declarations += f"float extremes[{len(EXTREMES)}];\n"
        return (f"[require]\nshader model >= {self.random.choice(['4.0', '5.0'])}\n\n"
                f"[rtv 0]\nformat r32g32b32a32-sint\nsize (2d, {THREADS}, {STATEMENTS})\n\n"
                f"[pixel shader]\n{declarations}int4 main(float4 position : SV_Position) : SV_Target\n{{\n"
                f"const uint id = position.x;\nint4 results[{STATEMENTS}];\n"
                f"{statements}return results[position.y];\n}}\n\n"
                f"[test]\n{uniforms}draw quad\n{probes}")


run_random_scripts(lambda seed: Generator(seed).script(), 30)
