"""Mistakes get a number and a place, limits get a quick refusal, and untidy source compiles like clean source."""
import re

from harness import check, check_equal, finish
from support import compile_hlsl


def body(statements, declarations=""):
    return f"{declarations}\nfloat4 main(float4 p : P) : SV_Target {{ {statements} }}"


def messages(done):
    return [(int(line), int(column), code) for line, column, code in re.findall(r":(\d+):(\d+): ([EW]\d+):", done.errors)]


def check_refused(source, code, text, profile="ps_5_0"):
    done = compile_hlsl(source, profile)
    check(done.returncode == 1 and not done.stdout and f"{code}: " in done.errors and text in done.errors,
          f"{source[:200]}: {done.returncode}, {done.errors[:300]}")


def check_marked(source, code, profile="ps_5_0"):
    """The only message must point at the "@"."""
    before = source[:source.index("@")]
    done = compile_hlsl(source.replace("@", ""), profile)
    check(messages(done) == [(before.count("\n") + 1, len(before) - before.rfind("\n"), code)], f"{source}: {done.errors}")
    check_equal(done.returncode, int(code[0] == "E"))


for source, code in [
    (body("return p @p;"), "E5000"),
    (body("@break; return p;"), "E5000"),
    (body("return @missing + 1;"), "E5005"),
    (body("return @missing(p).x;"), "E5005"),
    (body("float a; float @a; return p;"), "E5006"),
    (body("const float a = 1; a @= 2; return p;"), "E5003"),
    (body("p.xx @= 2; return p;"), "E5011"),
    (body("return p.xy.@z;"), "E5011"),
    (body("return p @<< 1;"), "E5002"),
    (body("return @float4(p.xy, 1);"), "E5007"),
    (body("return p@[4];"), "E5019"),
    (body("int zero = 0; return int(p.x) @/ zero;"), "E5021"),
    (body("return @f(true);", "int f(int a) { return 1; } int f(float a) { return 2; }"), "E5026"),
    (body("return f();", "int f() { return @f(); }"), "E5025"),
    (body("switch (int(p.x)) { case 1: break; @case 1: break; } return p;"), "E5027"),
    (body("@switch (int(p.x)) { case 1: p = 0; case 2: break; } return p;"), "E5027"),
    (body("[unroll] @for (int i = 0; i < 1024; ++i) p += 1; return p;"), "E5029"),
    (body("return t.@Load(0, int2(p.xy));", "Texture2D t;"), "E5018"),
    (body("return a.Load(0) + b.Load(0);", "Texture2D a : register(t1), @b : register(t1);"), "E5015"),
    (body("return p;", "cbuffer b { float3 @a : packoffset(c0.z); }"), "E5016"),
    (body("float2 @a = p; return a.x;"), "W5300"),
    (body("int i = 7; for (int @i = 0; i < 4; i++) {} return i;"), "W5302"),
    (body("{ float4 p = @p; return p; }"), "W5302"),
    (body("@[branch] for (;;) return p;"), "W5303"),
    (body("@[loop] return p;"), "W5303"),
    ("@[sparkle(1)] float4 main() : SV_Target { return 0; }", "W5303"),
    ("struct S { float @a = 1; };\n" + body("return p;"), "E5000"),
    ("float4 main(float @a) : SV_Target { return a; }", "E5004"),
    ("float4 @main() : COLOR { return 0; }", "E5013"),
    ("struct S { float f() {\n return @g; } };\n" + body("return p;"), "E5005"),
]:
    check_marked(source, code)
check_marked("float4 main(float4 p : P) : SV_Position { return @ddx(p); }", "E5020", "vs_5_0")
check_marked("@[numthreads(32, 32, 2)] void main() {}", "E5023", "cs_5_0")

# Each mistake is reported once, and an included file is named.
done = compile_hlsl('float a = b;\n#line 40 "other.h"\nfloat4 main() : SV_Target\n{ return c * d.x; }')
check_equal(messages(done), [(1, 11, "E5005"), (41, 10, "E5005"), (41, 14, "E5005")])
check("other.h:41:10" in done.errors, done.errors)
check_equal(len(messages(compile_hlsl(body("x;" * 500)))), 100)

check_refused(body("return p;"), "E5020", "compiles to fx", "fx_5_0")
check_refused(body("return p;"), "E5020", "unknown", "ps_7_0")
check_refused("void other() {}", "E5005", '"main"')
INTERFACE = "interface I { float f(); }; class A : I { float x; float f() { return x; } };"
check_refused(body("return i.f();", INTERFACE + "I i;"), "E5017", "class linkage")
check_refused(body("A a = {1}, b = {2}; I i = a; if (p.x) i = b; return i.f();", INTERFACE), "E5017", "must be known")
check_refused(body("B b = {1}; I i = b; return i.f();", INTERFACE + "class B : I { float x; float f() { return g(); } float g() { return ++x; } };"),
              "E5017", "changes its object")
check_refused(body("return p;", INTERFACE + "class B : I { int f() { return 1; } };"), "E5005", 'lacks method "f"')
check_refused(body("return t[int(p.x)].Load(0);", "Texture2D t[2];"), "E5022", "constant")

DOUBLING = "".join(f"float f{i + 1}(float x) {{ return f{i}(x) * f{i}(x + 1); }}\n" for i in range(60))
CHAIN = "".join(f"float f{i + 1}(float x) {{ return f{i}(x); }}\n" for i in range(300))
for source, text in [
    (body("return " + "(" * 9000 + "p" + ")" * 9000 + ";"), "nested too deeply"),
    (body("if (p.x) " * 300 + "p = 0; return p;"), "nest at most"),
    (body("return f300(p.x);", "float f0(float x) { return x; }\n" + CHAIN), "nest at most"),
    (body("return f60(p.x);", "float f0(float x) { return x; }\n" + DOUBLING), "too large"),
    (body("[unroll] for (int i = 0; i < 1000; ++i) " * 4 + "p += 1; return p;"), "too large"),
    (body("return p;", "float4 a[65536][65536];"), "at most"),
    (body("return p;", "float a" + "[1]" * 40 + ";"), "nest at most"),
]:
    check_refused(source, "E5031", text)

# Structures without fields are still different types.
EMPTY = "struct A {}; struct B {}; float f(A a) { return 1; } float f(B b) { return 2; }"
check(compile_hlsl(body("B b; return f(b);", EMPTY)).stdout == compile_hlsl(body("return 2;")).stdout != b"")

# Length alone is no limit.
check_equal(compile_hlsl(body("return p" + " + p.yzwx" * 20000 + ";")).returncode, 0)

CLEAN = b"float scale;\nfloat4 main(float4 p : P) : SV_Target\n{\n    return p * scale * 1.5;\n}\n"
reference = compile_hlsl(CLEAN).stdout
check(reference.startswith(b"DXBC"))
for variant in [CLEAN.replace(b"\n", b"\r\n"), b"\xef\xbb\xbf" + CLEAN, CLEAN.rstrip(), b"// \xe9\xff\n" + CLEAN,
                CLEAN.replace(b"    ", b"\t"), CLEAN.replace(b"1.5", b"15e-1f"), CLEAN + b"\0"]:
    check(compile_hlsl(variant).stdout == reference, variant)
finish()
