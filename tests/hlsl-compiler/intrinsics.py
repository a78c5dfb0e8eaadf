"""Checks intrinsics and operators against Python's arithmetic, both folded and computed at run time."""
import math
import struct

from harness import finish
from support import run_scripts

FLOATS = [(0.25, 0.75, 0.5), (-0.625, 2.5, -3.0), (0.875, -1.5, 7.0)]
WORDS = [(0x00f0a000, 7, 3), (0xffffff85, 0xfffffff6, 35), (0, 16, 0x80000000)]


def signed(x):
    return x - (x >> 31 << 32)


def highest_bit(x):
    return x.bit_length() - 1


def length(*components):
    return math.sqrt(sum(x * x for x in components))


def smooth_step(low, high, x):
    t = min(max((x - low) / (high - low), 0), 1)
    return t * t * (3 - 2 * t)


def refracted(x, y, ratio):
    k = 1 - ratio * ratio * (1 - y * y)
    return ratio * y - (ratio * y + math.sqrt(k)) if k >= 0 else 0


def half_bits(x):
    return struct.unpack("<H", struct.pack("<e", x))[0]


FLOAT_CASES = {
    "x % y": lambda x, y, z: math.fmod(x, y),
    "fmod(z, y)": lambda x, y, z: math.fmod(z, y),
    "abs(-x) - -y": lambda x, y, z: abs(x) + y,
    "acos(x)": lambda x, y, z: math.acos(x),
    "asin(x)": lambda x, y, z: math.asin(x),
    "atan(z)": lambda x, y, z: math.atan(z),
    "atan2(y, z)": lambda x, y, z: math.atan2(y, z),
    "atan2(z, y)": lambda x, y, z: math.atan2(z, y),
    "ceil(x) + floor(y) * 10 + trunc(-y) * 100": lambda x, y, z: math.ceil(x) + math.floor(y) * 10 + int(-y) * 100,
    "round(y)": lambda x, y, z: round(y),
    "frac(y)": lambda x, y, z: y - math.floor(y),
    "clamp(z, -1, 2) + saturate(y)": lambda x, y, z: min(max(z, -1), 2) + min(max(y, 0), 1),
    "sin(y) + 2 * cos(y) + tan(x)": lambda x, y, z: math.sin(y) + 2 * math.cos(y) + math.tan(x),
    "sinh(x) + 2 * cosh(y)": lambda x, y, z: math.sinh(x) + 2 * math.cosh(y),
    "tanh(z * 40) + tanh(x)": lambda x, y, z: math.tanh(z * 40) + math.tanh(x),
    "degrees(x) + radians(z)": lambda x, y, z: math.degrees(x) + math.radians(z),
    "exp(y) + exp2(x)": lambda x, y, z: math.exp(y) + 2**x,
    "log(z * z) + log2(y * y) + log10(x * x)": lambda x, y, z: math.log(z * z) + math.log2(y * y) + math.log10(x * x),
    "pow(y, 3) + pow(abs(z), x)": lambda x, y, z: y**3 + abs(z)**x,
    "ldexp(x, z)": lambda x, y, z: x * 2**z,
    "rcp(y) + rsqrt(z * z) + sqrt(abs(x))": lambda x, y, z: 1 / y + 1 / abs(z) + math.sqrt(abs(x)),
    "lerp(y, z, x) + mad(x, y, z)": lambda x, y, z: y + (z - y) * x + x * y + z,
    "step(x, y) + sign(z) * 2": lambda x, y, z: (y >= x) + math.copysign(2, z),
    "smoothstep(-1, y + 3, x)": lambda x, y, z: smooth_step(-1, y + 3, x),
    "length(float3(x, y, z)) + distance(float2(x, y), z)": lambda x, y, z: length(x, y, z) + length(x - z, y - z),
    "normalize(float3(x, y, z)).y": lambda x, y, z: y / length(x, y, z),
    "dot(cross(float3(x, y, z), float3(1, 2, 4)), float3(1, 3, 9))":
        lambda x, y, z: (4 * y - 2 * z) + 3 * (z - 4 * x) + 9 * (2 * x - y),
    "reflect(float2(x, y), float2(0.6, 0.8)).x": lambda x, y, z: x - 2 * (0.6 * x + 0.8 * y) * 0.6,
    "refract(float2(y, x), float2(0, 1), 1.25).y": lambda x, y, z: refracted(y, x, 1.25),
    "faceforward(z, x, y)": lambda x, y, z: z if x * y < 0 else -z,
    "determinant(float3x3(x, y, z, 1, 2, 3, z, 5, x))": lambda x, y, z: x * (2 * x - 15) - y * (x - 3 * z) + z * (5 - 2 * z),
    "mul(float2(x, y), float2x3(1, 2, 3, 4, z, 6)).y": lambda x, y, z: 2 * x + y * z,
    "mul(transpose(float2x3(1, 2, 3, 4, z, 6)), float2x2(x, 1, y, 2))._21": lambda x, y, z: 2 * x + y * z,
    "mantissa(z) + exponent(z) * 2": lambda x, y, z: math.frexp(z)[0] + math.frexp(z)[1] * 2,
    "f32tof16(y) / 1024.0 + f16tof32(f32tof16(x))": lambda x, y, z: half_bits(y) / 1024 + x,
    "isnan(sqrt(y)) + 2 * isinf(1 / (z - 7)) + 4 * isfinite(x)": lambda x, y, z: (y < 0) + 2 * (z == 7) + 4,
}
DOUBLE_CASES = {
    "float((double(x) + 1e-12 - x) * 1e12)": lambda x, y, z: 1,
    "float(dot(-double2(x, y), double2(z, 2)) / abs(double(y)))": lambda x, y, z: -(x * z + 2 * y) / abs(y),
    "float(max(double(x), y) + int(double(z)) + (double(y) < x))": lambda x, y, z: max(x, y) + int(z) + (y < x),
}
WORD_CASES = {
    "int(x) / int(y)": lambda x, y, z: int(signed(x) / signed(y)),
    "int(x) % int(y)": lambda x, y, z: int(math.fmod(signed(x), signed(y))),
    "x / y + x % 8u + x / 16u": lambda x, y, z: x // y + x % 8 + x // 16,
    "(x << z) ^ (x >> z)": lambda x, y, z: (x << z % 32) ^ (x >> z % 32),
    "int(x) >> 4": lambda x, y, z: signed(x) >> 4,
    "abs(int(x)) + sign(int(y))": lambda x, y, z: abs(signed(x)) + (1 if signed(y) > 0 else -1),
    "max(int(x), int(y)) + min(x, y)": lambda x, y, z: max(signed(x), signed(y)) + min(x, y),
    "countbits(x)": lambda x, y, z: bin(x).count("1"),
    "reversebits(x)": lambda x, y, z: int(f"{x:032b}"[::-1], 2),
    "firstbitlow(x)": lambda x, y, z: highest_bit(x & -x),
    "firstbithigh(x)": lambda x, y, z: highest_bit(x),
    "firstbithigh(int(x))": lambda x, y, z: highest_bit(max(signed(x), ~signed(x))),
    "any(uint2(x, 0)) + 2 * all(uint3(x, y, z)) + 4 * !x": lambda x, y, z: 3 if x else 4,
    "mul(int2(x, y), int2x2(1, 2, 3, z)).y": lambda x, y, z: 2 * x + y * z,
}
HELPERS = """float mantissa(float x) { float e; return frexp(x, e); }
float exponent(float x) { float e; frexp(x, e); return e; }
"""


def script(model, kind, cases, inputs):
    """Each pixel evaluates one case; its first three components are folded, and its last is not."""
    is_float = kind == "float"
    arms = "".join(f"if (i == {i}) return {text};\n" for i, text in enumerate(cases))
    calls = "".join(f"f(i, {', '.join(repr(x) + ('' if is_float else 'u') for x in row)}), " for row in inputs)
    # The inverse functions are the least exact, at 1e-4. An offset turns that into a fixed number of last places.
    offset = 1024 if is_float else 0
    text = (f"[require]\nshader model >= {model}\n{'float64' if cases is DOUBLE_CASES else ''}\n\n"
            f"[rtv 0]\nformat r32g32b32a32-{kind}\nsize (2d, {len(cases)}, 1)\n\n[pixel shader]\n{HELPERS}"
            f"{kind} f(uint i, {kind} x, {kind} y, {kind} z)\n{{\n{arms}return 0;\n}}\n"
            f"{kind}4 main(float4 position : SV_Position, uniform {kind}4 u) : SV_Target\n{{\n"
            f"uint i = position.x;\nreturn {kind}4({calls}f(i, u.x, u.y, u.z)) + {offset};\n}}\n\n[test]\n")
    for row in inputs:
        text += f"uniform 0 {kind}4 {' '.join(map(str, row))} 0\ndraw quad\n"
        for i, function in enumerate(cases.values()):
            values = [function(*arguments) + offset for arguments in (*inputs, row)]
            text += (f"probe ({i}, 0) f32({', '.join(repr(float(x)) for x in values)}) 2\n" if is_float
                     else f"probe ({i}, 0) u32({', '.join(hex(x & 0xffffffff) for x in values)})\n")
    return text


run_scripts({
    "floats-4": script("4.0", "float", FLOAT_CASES, FLOATS),
    "floats-5": script("5.0", "float", FLOAT_CASES, FLOATS),
    "doubles": script("5.0", "float", DOUBLE_CASES, FLOATS),
    "words-4": script("4.0", "uint", WORD_CASES, WORDS),
    "words-5": script("5.0", "uint", WORD_CASES, WORDS),
})
finish()
