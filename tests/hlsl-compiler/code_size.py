"""The code has the shape that fxc's has: loops, merged expressions, fused operations and short declarations."""
import re
from collections import Counter

from harness import check, check_equal, finish
from support import compile_hlsl


def listing(source, profile="ps_5_0", *options):
    done = compile_hlsl(source, profile, *options, target="d3d-asm")
    check(done.returncode == 0, done.errors)
    return done.text


def opcodes(statements, declarations=""):
    text = listing(f"{declarations}\nfloat4 main(float4 p : P, float4 q : Q) : SV_Target {{ {statements} }}")
    return Counter(name for name in re.findall(r"(?m)^ *([a-z]\w*)", text)[1:] if not name.startswith("dcl_"))


check_equal(opcodes("return p * q + p.wzyx;"), Counter(mad=1, ret=1))
check_equal(opcodes("precise float4 r = p * q + p.wzyx; return r;")["mad"], 0)
check_equal(opcodes("precise float4 r = p * 0; return r;")["mul"], 1)
check_equal(opcodes("return sin(p * q) / sin(q * p);"), Counter(mul=1, sincos=1, div=1, ret=1))
check_equal(opcodes("return t.Sample(s, p.xy) * t.Sample(s, p.xy).a;", "Texture2D t; SamplerState s;"),
            Counter(sample=1, mul=1, ret=1))
check_equal(opcodes("return asfloat((asuint(p) >> 3 & 1) << 5);"), Counter(ishl=1, ret=1, **{"and": 1}))
check_equal(opcodes("float2x4 m = {p, q}; return mul(p.xy, m);"), Counter(mul=1, mad=1, ret=1))
check_equal(opcodes("for (int i = 0; i < 3; ++i) p *= q; return p;"), Counter(mul=3, ret=1))

FILTER = """float4 sum = 0;
    for (int y = -1; y <= 2; y++)
        for (int x = -1; x <= 2; x++)
            sum += t.Load(int3(p.xy + int2(x, y), 0)) * weight(x - frac(p.x)) * weight(y - frac(p.y));
    return sum;"""
counts = opcodes(FILTER, "Texture2D t; float weight(float x) { x = abs(x); return x < 1 ? (1.5 * x - 2.5) * x * x + 1 : 0; }")
check_equal((counts["loop"], counts["ld"]), (2, 1))

# Arrays whose lives do not overlap share a register.
text = listing("int n; float f(float x) { float a[64] = (float[64])0; a[n] = x; return a[n + 1]; }"
               "float4 main(float4 p : P) : SV_Target { return f(p.x) + f(p.y) + f(p.z); }")
check_equal(text.count("dcl_indexableTemp"), 1)

for value, rows in ("used", 1), ("rest[5]", 7), ("rest[int(used.x)]", 64):
    text = listing(f"cbuffer c {{ float4 used, rest[63], last; }}; float4 main() : SV_Target {{ return {value}; }}")
    check(f"dcl_constantbuffer cb0[{rows}]" in text, text)

# The option is for shader models 1 to 3.
check("dadd" in listing("double a, b; float4 main() : SV_Target { return float(a + b); }", "ps_5_0",
                        "--alias-double-as-float"))
finish()
