"""Runs random programs, and compares their results with a model's. They aim at inlining, unrolling, copy propagation,
jumps and register allocation. Usage: programs.py [FIRST_SEED COUNT [print]]"""
import copy
import random

from support import run_random_scripts

THREADS = 4
MASK = 0xffffffff
# The length of each kind of variable, in components.
KINDS = {"uint": 1, "uint4": 4, "array": 5, "uint2x3": 6, "Pair": 7}
TABLE = [11, 0xfffffff0, 5, 77, 1 << 31]


def signed(x):
    return x - (x >> 31 << 32)


def truncating_quotient(a, b):
    return abs(a) // b * (-1 if a < 0 else 1)


OPERATORS = {
    "({} + {})": lambda a, b: a + b,
    "({} - {})": lambda a, b: a - b,
    "({} * {})": lambda a, b: a * b,
    "({} ^ {})": lambda a, b: a ^ b,
    "({} & {})": lambda a, b: a & b,
    "({} >> ({} & 7u))": lambda a, b: a >> (b & 7),
    "({} % (({} & 15u) + 1u))": lambda a, b: a % ((b & 15) + 1),
    "uint(int({}) / int(({} & 7u) + 1u))": lambda a, b: truncating_quotient(signed(a), (b & 7) + 1),
    "uint(int({}) < int({}))": lambda a, b: int(signed(a) < signed(b)),
    "min({}, {})": min,
    "(({} >> 5 & 3u) << 7 | ({} >> 29 & 15u) << 2)": lambda a, b: (a >> 5 & 3) << 7 | (b >> 29 & 15) << 2,
    "({} - {} * 3u)": lambda a, b: a - b * 3,
    "(!({} & 1u) ? {} : 9u)": lambda a, b: 9 if a & 1 else b,
    "uint(3u < min({}, 3u) || ({} & 7u) < 8u)": lambda a, b: 1,
}


class Jump(Exception):
    pass


def run_all(steps, state):
    for step in steps:
        step(state)


class Generator:
    """Each method gives HLSL and a function of the state, a dictionary of lists, that does the same."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.functions, self.name_count = [], 0
        self.variables, self.counters = {}, []

    def new_name(self):
        self.name_count += 1
        return f"v{self.name_count}"

    def variable(self, kind):
        return self.random.choice([name for name, its_kind in self.variables.items() if its_kind == kind])

    def index(self, count, depth):
        if depth <= 0 or self.random.random() < 0.5:
            index = self.random.randrange(count)
            return str(index), lambda state: index
        text, value = self.scalar(depth - 1)
        return f"{text} % {count}u", lambda state: value(state) % count

    def place(self, depth):
        """Gives the text, the variable, and a function for the component."""
        name = self.random.choice(list(self.variables))
        kind = self.variables[name]
        if kind == "uint":
            return name, name, lambda state: 0
        if kind in ("uint4", "array"):
            text, index = self.index(KINDS[kind], depth)
            return f"{name}[{text}]", name, index
        (outer, row), (inner, column) = self.index(2, depth), self.index(3, depth)
        if kind == "uint2x3":
            return f"{name}[{outer}][{inner}]", name, lambda state: row(state) * 3 + column(state)
        if self.random.random() < 0.3:
            return f"{name}.head", name, lambda state: 0
        return f"{name}.rows[{outer}][{inner}]", name, lambda state: 1 + row(state) * 3 + column(state)

    def scalar(self, depth):
        choice = self.random.random()
        if depth > 0 and choice < 0.45:
            form, operator = self.random.choice(list(OPERATORS.items()))
            (left, a), (right, b) = self.scalar(depth - 1), self.scalar(depth - 1)
            return form.format(left, right), lambda state: operator(a(state), b(state)) & MASK
        if depth > 0 and choice < 0.5:
            text, index = self.index(len(TABLE), depth)
            return f"table[{text}]", lambda state: TABLE[index(state)]
        if choice < 0.62 and self.counters:
            counter = self.random.choice(self.counters)
            return counter, lambda state: state[counter][0]
        if choice < 0.85:
            text, name, component = self.place(depth)
            return text, lambda state: state[name][component(state)]
        number = self.random.choice([0, 1, 2, 3, 7, MASK, self.random.getrandbits(32)])
        return f"{number}u", lambda state: number

    def condition(self):
        text, value = self.scalar(2)
        bit = self.random.choice([1, 2, 3])
        return f"{text} & {bit}u", lambda state: value(state) & bit

    def declaration(self, kind):
        name, items = self.new_name(), [self.scalar(1) for _ in range(KINDS[kind])]
        self.variables[name] = kind
        declarator = f"uint {name}[5]" if kind == "array" else f"{kind} {name}"
        return (f"{declarator} = {{{', '.join(text for text, _ in items)}}};\n",
                lambda state: state.update({name: [value(state) for _, value in items]}))

    def assignment(self):
        (target, name, component), (text, value) = self.place(2), self.scalar(2)
        adds = self.random.random() < 0.4

        def assign(state):
            index = component(state)
            state[name][index] = (value(state) + adds * state[name][index]) & MASK
        return f"{target} {'+=' if adds else '='} {text};\n", assign

    def swizzle(self):
        target, a, b = (self.variable("uint4") for _ in range(3))
        lanes = self.random.sample(range(4), self.random.randint(2, 4))
        first, second = ([self.random.randrange(4) for _ in lanes] for _ in range(2))
        adds = self.random.random() < 0.5

        def assign(state):
            values = [(state[a][i] + adds * state[b][j]) & MASK for i, j in zip(first, second)]
            for lane, value in zip(lanes, values):
                state[target][lane] = value
        to, left, right = ("".join("xyzw"[i] for i in picked) for picked in (lanes, first, second))
        return f"{target}.{to} = {a}.{left}{f' + {b}.{right}' if adds else ''};\n", assign

    def construction(self):
        target, items = self.variable("uint4"), [self.scalar(1) for _ in range(4)]

        def assign(state):
            state[target] = [(value(state) ^ old) for (_, value), old in zip(items, state[target])]
        return f"{target} ^= uint4({', '.join(text for text, _ in items)});\n", assign

    def whole_copy(self):
        kind = self.random.choice(list(KINDS))
        target, source = self.variable(kind), self.variable(kind)
        return f"{target} = {source};\n", lambda state: state.update({target: list(state[source])})

    def call(self):
        name, parameters, body = self.random.choice(self.functions)
        (text, value), result = self.scalar(1), self.variable("uint")
        vector, pair = self.variable("uint4"), self.variable("Pair")
        changed, read = self.variable("array"), self.variable("array")

        def call(state):
            inner = dict(zip(parameters, ([value(state)], *(list(state[x]) for x in (vector, pair, changed, read)))))
            inner.update({shared: state[shared] for shared in self.statics})
            try:
                body(inner)
            except Jump as jump:
                state.update({shared: inner[shared] for shared in self.statics})
                state[changed] = inner[parameters[3]]
                state[vector], state[result] = inner[parameters[1]], [jump.args[1]]
        return f"{result} = {name}({text}, {vector}, {pair}, {changed}, {read});\n", call

    def jump(self, kind):
        text, value = self.scalar(1) if kind == "return" else ("", lambda state: None)

        def leave(state):
            raise Jump(kind, value(state))
        return f"{kind} {text};\n", leave

    def selection(self, depth, jumps):
        (test, holds), (then_text, then_part) = self.condition(), self.block(depth - 1, jumps, may_jump=True)
        else_text, else_part = self.block(depth - 1, jumps, may_jump=True, least=0)
        return (f"{self.random.choice(['', '[flatten]'])} if ({test})\n{then_text}else\n{else_text}",
                lambda state: (then_part if holds(state) else else_part)(state))

    def chain(self, jumps):
        arms = [(self.condition(), self.condition(), self.block(0, jumps, may_jump=True, most=1))
                for _ in range(self.random.choice([2, 10]))]

        def chain(state):
            for (_, first), (_, second), (_, part) in arms:
                if first(state) and not second(state):
                    return part(state)
        return "else ".join(f"if (({a[0]}) && !({b[0]}))\n{part[0]}" for a, b, part in arms), chain

    def switch(self, depth, jumps):
        (text, value), labels = self.scalar(1), ["case 0: case 3:", "default:", "case 1:"]
        cases = [self.block(depth - 1, [jump for jump in jumps if jump == "return"] + ["break"]) for _ in labels]

        def switch(state):
            try:
                cases[{0: 0, 3: 0, 1: 2}.get(value(state) % 5, 1)][1](state)
            except Jump as jump:
                if jump.args[0] != "break":
                    raise
        return (f"switch ({text} % 5u)\n{{\n"
                + "".join(f"{label}\n{case[0]}break;\n" for label, case in zip(labels, cases)) + "}\n", switch)

    def loop(self, depth, jumps):
        counter, (limit_text, limit) = self.new_name(), self.index(4, 2)
        attribute = self.random.choice(["", "", "[loop]", "[unroll]", "[unroll(4)]"])
        tests_last = self.random.random() < 0.3
        self.counters.append(counter)
        text, body = self.block(depth - 1, sorted({*jumps, "break", "continue"}))
        self.counters.pop()

        def loop(state):
            state[counter] = [0]
            while (tests_last and not state[counter][0]) or state[counter][0] < limit(state):
                try:
                    body(state)
                except Jump as jump:
                    if jump.args[0] == "return":
                        raise
                    if jump.args[0] == "break":
                        break
                state[counter][0] += 1
        if tests_last:
            return f"uint {counter} = 0;\n{attribute} do\n{text}while (++{counter} < {limit_text});\n", loop
        return f"{attribute} for (uint {counter} = 0; {counter} < {limit_text}; {counter}++)\n{text}", loop

    def block(self, depth, jumps, may_jump=False, least=1, most=3):
        outer, statements = dict(self.variables), []
        for _ in range(self.random.randint(least, most)):
            makers = [self.assignment] * 4 + [self.swizzle, self.construction, self.whole_copy]
            makers += [self.call] * bool(self.functions)
            makers += [lambda: self.declaration(self.random.choice(list(KINDS)))]
            if depth > 0:
                makers += [lambda: self.selection(depth, jumps)] * 4 + [lambda: self.loop(depth, jumps)] * 3
                makers += [lambda: self.switch(depth, jumps), lambda: self.chain(jumps)]
            statements.append(self.random.choice(makers)())
        if may_jump and jumps and self.random.random() < 0.45:
            statements.append(self.jump(self.random.choice(jumps)))
        self.variables = outer
        return ("{\n" + "".join(text for text, _ in statements) + "}\n",
                lambda state: run_all([step for _, step in statements], state))

    def function(self):
        name, parameters = self.new_name(), [self.new_name() for _ in range(5)]
        self.variables = {**self.statics, **dict(zip(parameters, ["uint", "uint4", "Pair", "array", "array"]))}
        statements = [self.block(2, ["return"]), self.jump("return")]
        self.functions.append((name, parameters, lambda state: run_all([step for _, step in statements], state)))
        return "uint {}(uint {}, inout uint4 {}, Pair {}, inout uint {}[5], uint {}[5])\n{{\n{}{}}}\n".format(
            name, *parameters, statements[0][0], statements[1][0])

    def script(self):
        self.statics = {"shared_array": "array", "shared_matrix": "uint2x3"}
        majority = self.random.choice(["row_major", "column_major"])
        source = (f"#pragma pack_matrix({majority})\nRWBuffer<uint> u : register(u0);\n"
                  f"static const uint table[] = {{{', '.join(f'{number}u' for number in TABLE)}}};\n"
                  "struct Pair { uint head; uint3 rows[2]; };\n"
                  "static uint shared_array[5];\nstatic uint2x3 shared_matrix;\n")
        source += "".join(self.function() for _ in range(2))
        self.variables = {**self.statics, "id": "uint", "seed": "uint4"}
        statements = [self.declaration(kind) for kind in KINDS] + [self.block(3, [], least=3, most=5)]
        count = sum(KINDS[kind] for kind in self.variables.values())
        source += (f"[numthreads({THREADS}, 1, 1)]\nvoid main(uint thread : SV_GroupIndex, uniform uint4 seed)\n{{\n"
                   f"uint id = thread;\n{''.join(text for text, _ in statements)}"
                   f"uint results[] = {{{', '.join(self.variables)}}};\n"
                   f"for (uint i = 0; i < {count}; ++i)\nu[thread * {count} + i] = results[i];\n}}\n")

        seed, expected = [self.random.getrandbits(32) for _ in range(4)], []
        for thread in range(THREADS):
            state = copy.deepcopy({"id": [thread], "seed": seed, "shared_array": [0] * 5, "shared_matrix": [0] * 6})
            run_all([step for _, step in statements], state)
            expected += [word for name in self.variables for word in state[name]]
        return (f"[require]\nshader model >= 5.0\n\n[uav 0]\nformat r32-uint\nsize (buffer, {len(expected)})\n\n"
                f"[compute shader]\n{source}\n[test]\nuniform 0 uint4 {' '.join(map(hex, seed))}\ndispatch 1 1 1\n"
                f"probe uav 0 (0) u32[{', '.join(map(hex, expected))}]\n")


run_random_scripts(lambda seed: Generator(seed).script(), 30)
