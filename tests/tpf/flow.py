"""Runs seeded random programs, and compares with the model. Usage: flow.py [COUNT [FIRST_SEED]]

Their registers hold floats, integers and masks in turn, so that phis and bitcasts of every kind are needed."""
import random
import sys

from harness import finish
from tpf.execution import compute_test, run_scripts
from tpf.model import Thread

THREADS = 16
SUBROUTINES = 2
MIXED = [f"r{number}.{letter}" for number in (0, 1) for letter in "xyzw"]
# These hold only small whole floats, on which arithmetic is exact.
FLOATS = [f"r2.{letter}" for letter in "xyzw"]
RESULTS = MIXED + FLOATS + [f"x0[{row}].x" for row in range(4)]


class Generator:
    def __init__(self, seed):
        self.random, self.counters = random.Random(seed), 4

    def source(self):
        return self.random.choice(MIXED * 2 + FLOATS + ["l(0)", "l(-1)", "l(3)", "l(1.000000)"])

    def calculation(self):
        pick, a, b, c = self.random.choice, self.source(), self.source(), self.source()
        to, real, f, g = pick(MIXED), pick(FLOATS), pick(FLOATS), pick(FLOATS + ["l(2.000000)"])
        swizzle = "".join(self.random.choices("xyzw", k=4))
        return pick([
            [f"{pick(['and', 'or', 'xor', 'ieq', 'ine', 'ult', 'ige', 'iadd'])} {to}, {a}, {b}"],
            [f"{pick(['ult', 'ieq'])} {to}, {a}, {b}", f"{pick(['and', 'or', 'xor', 'ieq', 'ine'])} {pick(MIXED)}, {to}, {c}"],
            [f"imad {to}, {a}, l(40503), {b}"], [f"iadd {to}, {a}, -{b}"], [f"not {to}, {a}"], [f"mov {to}, {a}"],
            [f"movc {to}, {a}, {b}, {c}"], [f"mov r{pick('01')}.{pick(['xy', 'yzw', 'xyzw'])}, r{pick('012')}.{swizzle}"],
            [f"swapc r0.x, r1.y, {a}, r0.x, r1.y"], [f"lt {to}, {f}, {g}"], [f"ftou {to}, {f}"],
            [f"and r3.x, {a}, l(15)", f"utof {real}, r3.x"], [f"ult r3.x, {a}, {b}", f"and {real}, r3.x, l(1.000000)"],
            [f"add {real}, {f}, {g}", f"min {real}, {real}, l(99.000000)"], [f"movc {real}, {a}, {f}, {g}"],
            [f"and r3.x, {a}, l(3)", f"mov x0[r3.x + 0].x, {b}"], [f"and r3.x, {a}, l(1)", f"mov {to}, x0[r3.x + 2].x"],
        ])

    def test(self, name, suffix=""):
        line = f"{name}_{self.random.choice(['z', 'nz'])} %s{suffix}"
        if self.random.random() < 0.4:
            return [line % self.random.choice(MIXED)]
        return [f"and r3.y, {self.random.choice(MIXED)}, l({1 << self.random.randrange(4)})", line % "r3.y"]

    def loop(self, depth, callees):
        counter, self.counters = f"r{self.counters}.x", self.counters + 1
        return [f"mov {counter}, l(0)", "loop", f"iadd {counter}, {counter}, l(1)", f"uge r3.y, {counter}, l(4)",
                "breakc_nz r3.y", *self.block(depth, {"break", "continue"}, callees), "endloop"]

    def switch(self, depth, jumps, callees):
        lines = [f"and r3.y, {self.random.choice(MIXED)}, l(3)", "switch r3.y"]
        for label in self.random.sample(["case l(0)", "case l(1)", "case l(2)", "default"], self.random.randrange(5)):
            lines += [label, *self.block(depth, jumps | {"break"}, callees) * (self.random.random() < 0.8)]
            lines += ["break"] * (self.random.random() < 0.6)
        return lines + ["endswitch"]

    def statement(self, depth, jumps, callees):
        kind = self.random.randrange(12 if depth else 7)
        if kind == 5:
            return self.test(self.random.choice(sorted(jumps) * 3 + ["ret"]) + "c")
        if kind == 6 and callees:
            label = f"l{self.random.choice(callees)}"
            return self.random.choice([[f"call {label}"], self.test("callc", f", {label}")])
        if kind in (7, 8, 9):
            other = ["else", *self.block(depth - 1, jumps, callees)] * (kind == 9)
            return [*self.test("if"), *self.block(depth - 1, jumps, callees), *other, "endif"]
        if kind == 10:
            return self.loop(depth - 1, callees)
        return self.switch(depth - 1, jumps, callees) if kind == 11 else self.calculation()

    def block(self, depth, jumps, callees):
        lines = [line for _ in range(self.random.randrange(5)) for line in self.statement(depth, jumps, callees)]
        if self.random.random() < 0.15:
            lines += [self.random.choice(sorted(jumps) * 3 + ["ret"]), *self.calculation()]
        return lines

    def routines(self):
        """The first few are called in turn, and may call the rest."""
        lines = []
        for label in range(3 + SUBROUTINES):
            callees = list(range(max(label + 1, 3), 3 + SUBROUTINES))
            body = [line for _ in range(4) for line in self.statement(3 if label < 3 else 1, set(), callees)]
            lines += [f"label l{label}", *body, "ret"]
        return lines


def program_test(seed):
    generator = Generator(seed)
    inputs = [generator.random.getrandbits(32) for _ in range(THREADS * 4)]
    start = ["mov r1.xy, r0.wzyx", *(f"mov x0[{row}].x, l({row})" for row in range(4)), "call l0", "call l1", "call l2"]
    routines, expected = generator.routines(), []
    for index in range(THREADS):
        thread = Thread([*start, "ret", *routines], {("r0", 0, c): inputs[index * 4 + i] for i, c in enumerate("xyzw")})
        thread.run()
        expected += [thread.read(result, 0, "u") for result in RESULTS]
    code = ["cs_5_0", "dcl_uav_structured u0, 16", f"dcl_uav_structured u1, {len(RESULTS) * 4}",
            "dcl_indexableTemp x0[4], 1", f"dcl_thread_group {THREADS}, 1, 1",
            "ld_structured r0.xyzw, vThreadID.x, l(0), u0.xyzw", *start,
            *(f"store_structured u1.x, vThreadID.x, l({i * 4}), {result}" for i, result in enumerate(RESULTS)),
            "ret", *routines]
    return compute_test("\n".join(code), inputs, expected)


count, first = (int(argument) for argument in (sys.argv[1:] + ["16", "0"][len(sys.argv) - 1:]))
run_scripts({f"seed{seed}": program_test(seed) for seed in range(first, first + count)})
finish()
