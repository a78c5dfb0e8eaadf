"""Runs every arithmetic instruction on awkward values, and compares with the model."""
import math
import random
import struct

from harness import check_equal, finish
from tpf.assembler import OPCODES, float_bits
from tpf.execution import compute_test, run_scripts
from tpf.model import ONES, OPERATIONS, compute, to_integer

THREADS = 64
INTEGERS = [0, 1, 2, 5, 16, 31, 32, 33, 0x00ff3c00, 0x12345678, 0x7fffffff, 0x80000000, 0xfffffff0, ONES]
EXACT = [-7.25, -2.5, -1.0, -0.5, 0.25, 0.5, 1.5, 2.0, 2.5, 100.75]
EXTREME = EXACT + [0.0, math.nan, math.inf, -math.inf, 2.0 ** 31, -2.0 ** 31, 2.0 ** 32, 3e9, -3e9]
APPROXIMATE = ["div", "rcp", "sqrt", "rsq", "exp", "log", "sincos"]
FAMILIES = {
    "approximate": (APPROXIMATE, [float_bits(x) for x in (0.25, 0.5, 0.75, 1.25, 2.5)], 64),
    "extreme": ("eq ne lt ge ftoi ftou".split(), [float_bits(x) for x in EXTREME], None),
    "choice": (["min", "max"], [float_bits(x) for x in EXACT + [math.nan, math.inf]], None),
    "halves": (["f32tof16"], [float_bits(x) for x in EXACT + [1.0009, -1.0009, 65519.0, 1e9, math.inf]], None),
    "exact": ("add mul mad frc round_ne round_ni round_pi round_z".split(), [float_bits(x) for x in EXACT], None),
    "from_halves": (["f16tof32"], [0, 0x3c00, 0xffffc100, 0x7bff, 0x7c00, 0x12343555], None),
    "integer": ([name for name in OPERATIONS if "f" not in OPCODES[name].sources and name != "f16tof32"], INTEGERS, None),
}
HEADER = f"""cs_5_0
dcl_globalFlags refactoringAllowed
dcl_uav_raw u0
dcl_uav_raw u1
dcl_thread_group {THREADS}, 1, 1
ishl r3.x, vThreadID.x, l(4)
ld_raw r0.xyzw, r3.x, u0.xyzw
ishl r3.x, vThreadID.x, l(2)
"""


def store(register):
    return f"store_raw u1.x, r3.x, {register}\niadd r3.x, r3.x, l({THREADS * 4})\n"


def is_nan(word):
    return word & 0x7fffffff > 0x7f800000


def family_test(names, values, ulps):
    generator = random.Random(1)
    rows = [[values[i % len(values)], *generator.choices(values, k=3)] for i in range(THREADS)]
    code, expected = HEADER, []
    for name in names:
        _, destinations, sources = OPCODES[name]
        targets = ["r1.x", "r2.x"][:len(destinations)]
        code += f"{name} {', '.join(targets + [f'r0.{letter}' for letter in 'xyzw'[:len(sources)]])}\n"
        for which, target in enumerate(targets):
            code += store(target)
            results = [compute(name, row)[which] for row in rows]
            expected += [None if destinations[which] == "f" and is_nan(word) else word for word in results]
    return compute_test(code + "ret", sum(rows, []), expected, ulps)


def double_words(*values):
    return list(struct.unpack(f"<{2 * len(values)}I", struct.pack(f"<{len(values)}d", *values)))


def words_of_floats(*values):
    return [float_bits(value) for value in values]


# Code that leaves its result in r1, and the words from r1.x on. r0 holds the floats x, y, z and w.
VECTOR_CASES = [
    ("dp2 r1.x, r0.xyxx, r0.zwzz", lambda x, y, z, w: words_of_floats(x * z + y * w)),
    ("dp3 r1.xy, r0.xyzx, r0.xyzx", lambda x, y, z, w: words_of_floats(x * x + y * y + z * z) * 2),
    ("dp4 r1.x, r0.xyzw, -r0.wzyx", lambda x, y, z, w: words_of_floats(-x * w - y * z - z * y - w * x + 0.0)),
    ("add r1.xy, -r0.xxxx, |r0.yzyy|", lambda x, y, z, w: words_of_floats(abs(y) - x, abs(z) - x)),
    ("add r1.x, -r0.x, -|r0.y|", lambda x, y, z, w: words_of_floats(-x - abs(y))),
    ("mov_sat r1.xyz, r0.xyxx", lambda x, y, z, w: words_of_floats(*(min(max(v, 0.0), 1.0) for v in (x, y, x)))),
    ("mad [precise] r1.x, r0.x, -l(2.000000), r0.y", lambda x, y, z, w: words_of_floats(y - 2 * x)),
    ("mov r1.xyzw, r0.xyzw\nmov r1.xyzw, r1.yzwx", lambda x, y, z, w: words_of_floats(y, z, w, x)),
    ("ftoi r1.xy, r0.xyxx\niadd r1.xy, -r1.xyxx, r1.yxyy", lambda x, y, z, w: [int(y) - int(x), int(x) - int(y)]),
    ("max r1.x, r0.x, l(-9.000000)\nmin r1.x, r1.x, l(9.000000)\nftoi r1.x, r1.x\nitof r1.x, r1.x",
     lambda x, y, z, w: words_of_floats(int(min(max(x, -9), 9)))),
    ("ftoi r1.x, r0.x\nmov r1.xy, icb[r1.x + 1].ywyy", lambda x, y, z, w: {0: [2, 4], 1: [6, 8]}.get(int(x) + 1, [0, 0])),
]
# Here r0 holds the doubles x and y.
DOUBLE_CASES = [
    ("dadd r1.xyzw, r0.xyzw, -r0.zwxy", lambda x, y: double_words(x - y, y - x)),
    ("dmul r1.xyzw, |r0.xyzw|, d(0.100000l, 3.000000l)", lambda x, y: double_words(abs(x) * 0.1, abs(y) * 3)),
    ("ddiv r1.zw, r0.xyxy, d(1.000000l, 4.000000l)\ndmov r1.xy, r1.zwzw", lambda x, y: double_words(x / 4, x / 4)),
    ("dfma r1.xy, r0.xyxy, r0.zwzw, r0.xyxy", lambda x, y: double_words(x * y + x)),
    ("drcp r1.xy, r0.xyxy", lambda x, y: double_words(1 / x)),
    ("dmin r1.xy, r0.xyxy, r0.zwzw\ndmax r1.zw, r0.xyxy, r0.zwzw", lambda x, y: double_words(min(x, y), max(x, y))),
    ("dmov_sat r1.xy, r0.xyxy", lambda x, y: double_words(min(max(x, 0.0), 1.0))),
    ("dlt r1.xz, r0.xyzw, r0.zwxy\ndge r1.yw, r0.xyzw, r0.zwxy", lambda x, y: [-(x < y), -(x >= y), -(y < x), -(y >= x)]),
    ("deq r1.x, r0.xyxy, r0.zwzw\ndne r1.y, r0.xyxy, r0.zwzw", lambda x, y: [-(x == y), -(x != y)]),
    ("dmovc r1.xyzw, l(1, 0, 0, 0), r0.zwzw, r0.xyxy", lambda x, y: double_words(y, x)),
    ("dtof r1.xy, r0.xyzw\nftod r1.zw, r1.yyyy", lambda x, y: words_of_floats(x, y) + double_words(y)),
    ("dtoi r1.xy, r0.xyzw\nitod r1.xyzw, r1.yxyy", lambda x, y: double_words(int(y), int(x))),
    ("dtou r1.x, r0.xyxy\nutod r1.xy, r1.x", lambda x, y: double_words(to_integer(x, 0, ONES))),
]


def cases_test(cases, arity, encode):
    generator = random.Random(2)
    rows = [generator.choices(EXACT, k=arity) for _ in range(THREADS)]
    code, expected = HEADER + "dcl_immediateConstantBuffer {\n{1, 2, 3, 4},\n{5, 6, 7, 8},\n}\n", []
    for text, model in cases:
        code += text + "\n"
        for letter, words in zip("xyzw", zip(*(model(*row) for row in rows))):
            code += store(f"r1.{letter}")
            expected += [word & ONES for word in words]
    return compute_test(code + "ret", [word for row in rows for word in encode(*row)], expected)


check_equal({name for names, _, _ in FAMILIES.values() for name in names}, set(OPERATIONS))
run_scripts({**{name: family_test(*family) for name, family in FAMILIES.items()},
             "vectors": cases_test(VECTOR_CASES, 4, words_of_floats),
             "doubles": "[require]\nfloat64\n\n" + cases_test(DOUBLE_CASES, 2, double_words)})
finish()
