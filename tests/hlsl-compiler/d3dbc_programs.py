"""Compiles random programs for shader models 1 to 3. The model of d3dbc runs each, and must agree with a model of the
source. The numbers are small and whole, so both are exact. Usage: d3dbc_programs.py [FIRST_SEED COUNT]"""
import math
import random
import sys

from d3dbc_support import check_rules, constant_table, listing, registers_after
from harness import check, finish
from support import compile_hlsl

PROFILES = {"vs_1_1": "oT0", "vs_2_0": "oT0", "vs_2_a": "oT0", "vs_3_0": "o1", "ps_2_0": "oC0", "ps_2_a": "oC0",
            "ps_3_0": "oC0"}
BOUND = 40
TABLE = [3, -7, 0, 12]
# "float" stands for the type of the operands.
OPERATORS = {
    "({} + {})": lambda a, b: a + b,
    "({} - {})": lambda a, b: a - b,
    "({} * sign({}))": lambda a, b: a * ((b > 0) - (b < 0)),
    "min({}, -{})": lambda a, b: min(a, -b),
    "max(abs({}), {})": lambda a, b: max(abs(a), b),
    "(-abs({}) * 2 + {})": lambda a, b: b - 2 * abs(a),
    "float({} < {})": lambda a, b: a < b,
    "float({} >= {})": lambda a, b: a >= b,
    "({} == {} ? 3.0 : -2.0)": lambda a, b: 3 if a == b else -2,
    "float({} != 0 && !({} > 1))": lambda a, b: a != 0 and b <= 1,
    "float({} <= 0 || {})": lambda a, b: a <= 0 or b != 0,
    "({} > 2 ? {} : 5.0)": lambda a, b: b if a > 2 else 5,
    "(floor({} / 4) + ceil({} / 2))": lambda a, b: a // 4 + math.ceil(b / 2),
    "(frac({} / 4) * 4 + saturate({}))": lambda a, b: a % 4 + max(0, min(b, 1)),
    "float(int({} / 2) - int({}) % 3)": lambda a, b: math.trunc(a / 2) - math.fmod(b, 3),
    "float(int({}) / (abs(int({})) + 1))": lambda a, b: math.trunc(a / (abs(b) + 1)),
}


class Jump(Exception):
    pass


def letters(lanes):
    return "".join("xyzw"[lane] for lane in lanes)


class Generator:
    """Each method gives HLSL and a function of the state that does the same. A value is a list."""

    def __init__(self, seed):
        self.random, self.counters, self.loop_count = random.Random(seed), [], 0

    def index(self):
        text, value = self.vector(1, 0)
        return f"int(abs({text})) % 4", lambda state: int(abs(value(state)[0])) % 4

    def leaf(self, width):
        choice, lanes = self.random.random(), [self.random.randrange(4) for _ in range(width)]
        if choice < 0.15:
            numbers = [self.random.randint(-4, 4) for _ in lanes]
            return f"float{width}({', '.join(map(str, numbers))})", lambda state: numbers
        if choice < 0.25 and self.counters:
            counter = self.random.choice(self.counters)
            return f"((float{width}){counter})", lambda state: [state[counter]] * width
        name = self.random.choice(["a", "b", "c", "v", "u[0]", "u[2]"])
        return f"{name}.{letters(lanes)}", lambda state: [state[name][lane] for lane in lanes]

    def vector(self, width, depth):
        choice = self.random.random()
        if not depth or choice < 0.2:
            return self.leaf(width)
        if choice < 0.3 and width > 1:
            split = self.random.randrange(1, width)
            (left, a), (right, b) = self.vector(split, depth - 1), self.vector(width - split, depth - 1)
            return f"float{width}({left}, {right})", lambda state: a(state) + b(state)
        if choice < 0.36:
            text, index = self.index()
            return (f"(u[{text}].{letters(range(width))} + table[{text}])",
                    lambda state: [x + TABLE[index(state)] for x in state[f"u[{index(state)}]"][:width]])
        if choice < 0.44:
            size = self.random.randint(2, 4)
            (left, a), (right, b) = self.vector(size, depth - 1), self.leaf(size)
            return (f"((float{width})dot({left}, {right}))",
                    lambda state: [sum(x * y for x, y in zip(a(state), b(state)))] * width)
        form, operator = self.random.choice(list(OPERATORS.items()))
        (left, a), (right, b) = self.vector(width, depth - 1), self.vector(width, depth - 1)
        form = form.replace("float(", f"float{width}(").replace("int(", f"int{width}(")
        return form.format(left, right), lambda state: list(map(operator, a(state), b(state)))

    def assignment(self):
        name, lanes = self.random.choice("abc"), self.random.sample(range(4), self.random.randint(1, 4))
        depth = self.random.randrange(3)
        text, value = self.vector(len(lanes), depth)

        def assign(state):
            for lane, x in zip(lanes, value(state)):
                state[name][lane] = max(-BOUND, min(x, BOUND))
        return f"{name}.{letters(lanes)} = {f'clamp({text}, -{BOUND}, {BOUND})' if depth else text};\n", assign

    def indexed_assignment(self):
        name, (place, index), (text, value) = self.random.choice("abc"), self.index(), self.leaf(1)

        def assign(state):
            state[name][index(state)] = value(state)[0]
        return f"{name}[{place}] = {text};\n", assign

    def jump(self, kind):
        def leave(state):
            raise Jump(kind)
        return "return a - b.yzwx;\n" if kind == "return" else f"{kind};\n", leave

    def selection(self, depth, jumps):
        (test, value), (then_text, then_part) = self.vector(1, 1), self.block(depth - 1, jumps, may_jump=True)
        else_text, else_part = self.block(depth - 1, jumps, least=0)
        return (f"if ({test} > 0)\n{then_text}else\n{else_text}",
                lambda state: (then_part if value(state)[0] > 0 else else_part)(state))

    def loop(self, depth):
        self.loop_count += 1
        counter, count = f"i{self.loop_count}", self.random.randint(2, 3)
        self.counters.append(counter)
        text, body = self.block(depth - 1, ["return", "break", "continue"])
        self.counters.pop()

        def loop(state):
            for state[counter] in range(count):
                try:
                    body(state)
                except Jump as jump:
                    if jump.args[0] == "return":
                        raise
                    if jump.args[0] == "break":
                        break
        return f"for (int {counter} = 0; {counter} < {count}; ++{counter})\n{text}", loop

    def block(self, depth, jumps, may_jump=False, least=1):
        makers = [self.assignment] * 5 + [self.indexed_assignment]
        makers += [lambda: self.selection(depth, jumps), lambda: self.selection(depth, jumps),
                   lambda: self.loop(depth)] * depth
        statements = [self.random.choice(makers)() for _ in range(self.random.randint(least, least + 1))]
        if may_jump and self.random.random() < 0.4:
            statements.append(self.jump(self.random.choice(jumps)))

        def run(state):
            for _, step in statements:
                step(state)
        return "{\n" + "".join(text for text, _ in statements) + "}\n", run


def expected_result(body, inputs):
    state = {**inputs, "a": list(inputs["v"]), "b": list(inputs["u[1]"]), "c": [1, 2, 3, 4]}
    try:
        body(state)
    except Jump:
        return [x - y for x, y in zip(state["a"], state["b"][1:] + state["b"][:1])]
    return [x + 3 * y - 5 * z for x, y, z in zip(state["a"], state["b"], state["c"])]


def try_program(seed):
    generator, profile = Generator(seed), list(PROFILES)[seed % len(PROFILES)]
    text, body = generator.block(3, ["return"], least=2)
    head = "COLOR" if profile[0] == "p" else "TEXCOORD"
    source = (f"float4 u[4];\nstatic const float table[] = {{{', '.join(map(str, TABLE))}}};\n"
              f"float4 f(float4 v)\n{{\nfloat4 a = v, b = u[1], c = {{1, 2, 3, 4}};\n{text}return a + 3 * b - 5 * c;\n}}\n"
              f"void main(float4 v : TEXCOORD, {'out float4 p : POSITION, ' * (profile[0] == 'v')}"
              f"out float4 result : {head})\n{{\n{'p = 0;' * (profile[0] == 'v')} result = f(v);\n}}\n")
    case, done = f"seed {seed}, {profile}", compile_hlsl(source, profile, target="d3dbc")
    if not check(done.returncode == 0, f"{case}: {done.errors}{source}"):
        return
    code, array = listing(done.stdout), constant_table(done.stdout).get("u")
    check_rules(case, code)
    for _ in range(4):
        inputs = {name: [generator.random.randint(-6, 6) for _ in range(4)] for name in "v u[0] u[1] u[2] u[3]".split()}
        registers = {f"c{array.index + i}": inputs[f"u[{i}]"] for i in range(array.count if array else 0)}
        result = registers_after(code, {**registers, "v0": inputs["v"], "t0": inputs["v"]})[PROFILES[profile]]
        expected = expected_result(body, inputs)
        if not check(result == expected, f"{case}: {inputs} gave {result}, not {expected}\n{source}{code}"):
            return


def try_shuffle(seed):
    """ps_1_x has little arithmetic and hardly any swizzles, so this only gathers components and combines them."""
    choose, profile = random.Random(seed).choice, ["ps_1_1", "ps_1_3", "ps_1_4"][seed % 3]
    inputs = {name: [choose(range(16)) / 16 for _ in range(4)] for name in ("v0", "v1", "c3")}
    picks = [(choose(list(inputs)), choose([lane, choose(range(4))])) for lane in range(4)]
    lanes, width = [choose(range(4)) for _ in range(4)], choose([2, 3, 4])
    parts = [f"{name}.{letters([i])}" for name, i in picks]
    source = ("float4 c3 : register(c3);\nfloat4 main(float4 v0 : COLOR0, float4 v1 : COLOR1) : COLOR\n{\n"
              f"return float4(float{width}({', '.join(parts[:width])}) * v1.{letters(lanes[:width])}"
              f"{''.join(f', {part}' for part in parts[width:])});\n}}")
    case, done = f"seed {seed}, {profile}", compile_hlsl(source, profile, target="d3dbc")
    if check(done.returncode == 0, f"{case}: {done.errors}{source}"):
        code = listing(done.stdout)
        factors = [inputs["v1"][lane] for lane in lanes[:width]] + [1, 1]
        expected = [inputs[name][i] * factor for (name, i), factor in zip(picks, factors)]
        check_rules(case, code)
        check(registers_after(code, inputs)["r0"] == expected, f"{case}\n{source}\n{code}")


first, total = map(int, sys.argv[1:3]) if len(sys.argv) > 2 else (0, 42)
for seed in range(first, first + total):
    try_program(seed)
    try_shuffle(seed)
finish()
