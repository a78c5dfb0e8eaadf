"""Usage: flow.py [COUNT [SEED]]. Random programs with branches, loops, calls and predicates, against the model."""
import random
import sys

from d3dbc.assembler import COMPARISONS
from d3dbc.execution import HEADER, modelled_test, run_scripts
from harness import finish

ROUTINE_COUNT = 2


class Writer:
    """Values stay whole and small, so that floats hold them exactly."""

    def __init__(self, rng):
        self.rng, self.lines = rng, []

    def swizzle(self, count):
        return "".join(self.rng.choices("xyzw", k=count))

    def source(self, has_counter, count=4):
        registers = ["r0", "r1", "r2", "-r1", "c0", "c1", "c9"] + ["c2[aL]"] * 2 * has_counter
        return f"{self.rng.choice(registers)}.{self.swizzle(count)}"

    def test(self, has_counter):
        comparison = self.rng.choice(COMPARISONS[1:])
        return f"_{comparison} {self.source(has_counter, 1)}, {self.source(has_counter, 1)}"

    def condition(self):
        return self.rng.choice(["b0", "b5", "!b6", "b9", f"p0.{self.swizzle(1)}", f"!p0.{self.swizzle(1)}"])

    def assign(self, has_counter):
        rng = self.rng
        mask = "".join(sorted(rng.sample("xyzw", rng.randint(1, 4)), key="xyzw".index))
        target, x, y = f"r{rng.randrange(3)}.{mask}", self.source(has_counter), self.source(has_counter)
        guard = rng.choice(["", "", "", "(p0) ", f"(!p0.{self.swizzle(1)}) "])
        return rng.choice([f"{guard}add {target}, {x}, c1.{self.swizzle(4)}", f"{guard}add {target}, {target[:2]}, c0",
                           f"{guard}{rng.choice(['min', 'max', 'slt'])} {target}, {x}, {y}",
                           f"setp_{rng.choice(COMPARISONS[1:])} p0.{mask}, {x}, {y}"])

    def block(self, depth, in_loop, has_counter, first_callee):
        rng, add = self.rng, self.lines.append
        for _ in range(rng.randint(2, 4)):
            choice = rng.randrange(12)
            if choice < 3 and depth:
                add("if" + rng.choice([self.test(has_counter), " " + self.condition()]))
                self.block(depth - 1, in_loop, has_counter, first_callee)
                if rng.random() < 0.4:
                    add(rng.choice(["break", "break", "ret"]) if in_loop else rng.choice(["nop", "nop", "ret"]))
                if rng.random() < 0.5:
                    add("else")
                    self.block(depth - 1, in_loop, has_counter, first_callee)
                add("endif")
            elif choice < 5 and depth:
                counts = rng.random() < 0.6
                add(f"{'loop aL,' if counts else 'rep'} i{rng.randrange(3)}")
                self.block(depth - 1, True, has_counter or counts, first_callee)
                add("endloop" if counts else "endrep")
            elif choice == 5 and in_loop:
                add(rng.choice(["break" + self.test(has_counter), f"breakp p0.{self.swizzle(1)}"]))
            elif choice == 6 and first_callee < ROUTINE_COUNT:
                label = f"l{rng.randrange(first_callee, ROUTINE_COUNT)}"
                add(rng.choice([f"call {label}", f"callnz {label}, {self.condition()}"]))
            else:
                add(self.assign(has_counter))


def make_test(rng):
    writer = Writer(rng)
    writer.lines += ["vs_3_0", "dcl_position v0", "dcl_position o0", "dcl_texcoord o1", "def c3, 5, -4, 3, 1",
                     "defi i1, 3, 4, -2, 0", "defb b9, true", "mov o0, v0", "mov r1, c1", "call l9", "add r0, r0, r1",
                     "add o1, r0, r2", "ret", "label l9"]
    writer.block(3, False, False, 0)
    for label in range(ROUTINE_COUNT):
        writer.lines += ["ret", f"label l{label}"]
        writer.block(1, False, False, label + 1)
    constants = {f"c{i}": [rng.randint(-4, 6) for _ in range(4)] for i in range(10)}
    constants |= {f"i{i}": [rng.randrange(4), rng.randrange(3), rng.randrange(2), 0] for i in range(3)}
    constants |= {f"b{i}": [rng.random() < 0.5] * 4 for i in range(16)}
    return modelled_test("\n".join(writer.lines + ["ret"]), constants, 4)


count, seed = (list(map(int, sys.argv[1:])) + [40, 1][len(sys.argv) - 1:])[:2]
run_scripts({f"program-{seed}-{i}": HEADER + make_test(random.Random(f"{seed} {i}")) for i in range(count)})
finish()
