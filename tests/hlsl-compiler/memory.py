"""No short source takes more than 256 MB, whether it is translated or refused."""
import resource
import sys

from harness import BUILD, check, finish
from support import compile_hlsl


def body(statements, declarations=""):
    return f"{declarations}\nfloat4 main(float4 c : C) : SV_Target {{ {statements} return c; }}"


def repeated(outer, inner, statement):
    return f"[unroll] for (int a = 0; a < {outer}; a++) [unroll] for (int b = 0; b < {inner}; b++) {{ {statement} }}"


# A sanitizer has memory of its own.
IS_MEASURABLE = "-fsanitize" not in (BUILD / "Makefile").read_text().split("\nCFLAGS =")[1].split("\n")[0]
PADDING = "/*" + " " * 98000 + "*/"
CONVERSIONS = "c = (int4)(float4)(int4)(float4)(int4)(float4)(int4)(float4)(int4)(float4)(int4)c;"
for name, source, is_refused in [
    ("conversions", body(repeated(200, 200, CONVERSIONS)), True),
    ("conversions within the limit", body(repeated(40, 60, CONVERSIONS), PADDING), False),
    ("halves within the limit", body(repeated(100, 240, "c = asfloat(f32tof16(c));"), PADDING), False),
    ("branches", body(repeated(1000, 1000, "if (c.x > b) c = c.yzwx;"), PADDING), True),
    ("arrays", body("float4 x[65536]; x[int(c.x)] = c;" + "x = x;" * 1000), True),
    ("macros", "#define A(x) x x x x x x x x\n" + "A(" * 12 + "1" + ")" * 12 + PADDING, True),
    ("tokens", "#define A(x) x x x x x x x x\n" + body("A(" * 6 + "c+=c;" + ")" * 6, PADDING), True),
]:
    done = compile_hlsl(source, target="spirv-binary")
    check(done.returncode == is_refused and (not is_refused or "E5031" in done.errors or "E4003" in done.errors),
          f"{name}: {done.returncode}, {done.errors[:300]}")
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    check(peak < 256e6 or not IS_MEASURABLE, f"{name}: {peak} bytes")
finish()
