"""Inputs that are large in one way each. A family takes a size, and returns vkd3d-compiler's flags and the input."""
import re
import shutil
import struct

from harness import container_of, new_folder, output_of
from tpf.assembler import assemble


def each(n, text, separator=""):
    """In the text, "@" counts from 0 and "$" from 1."""
    return separator.join(text.replace("@", str(i)).replace("$", str(i + 1)) for i in range(n))


def pixel(statements, declarations="", profile="ps_5_0"):
    source = f"{declarations}\nfloat4 main(float4 p : P) : SV_Target {{ {statements}; return p; }}"
    return ["-x", "hlsl", "-b", "spirv-binary", "-p", profile], source.encode()


def preprocessed(text):
    return ["-E"], text.encode()


def root_signature(text):
    return ["-x", "hlsl", "-p", "rootsig_1_1"], f'#define main "{text}"'.encode()


def compute(code, model="5_0"):
    text = f"cs_{model}; dcl_thread_group 1, 1, 1; {code}; ret"
    return ["-x", "dxbc-tpf"], assemble(re.sub("(; )+", "\n", text))


def on_temps(code):
    """The code works on every temp, and all are stored afterwards."""
    return compute("dcl_uav_raw u0; " + each(4000, "ld_raw r@.x, l(@), u0.xxxx; ") + code
                   + each(4000, "; store_raw u0.x, l(@), r@.x"))


def container(sections):
    return ["-x", "dxbc-tpf"], container_of(sections)


def dxil(code, declarations="", resources="!5"):
    """The code is LLVM's text, with "|" for line ends and "&" for its "@". It reads %x, and ends in a block's body."""
    text = f"""target triple = "dxil-ms-dx"
%dx.types.Handle = type {{ i8* }}
%buffer = type {{ i32 }}
define void &main() {{
entry:
  %x = call i32 &dx.op.flattenedThreadIdInGroup.i32(i32 96)
  %odd = trunc i32 %x to i1
  %u = call %dx.types.Handle &dx.op.createHandle(i32 57, i8 1, i32 0, i32 0, i1 false)
  {code}
  ret void
}}
{declarations}
declare i32 &dx.op.flattenedThreadIdInGroup.i32(i32)
declare %dx.types.Handle &dx.op.createHandle(i32, i8, i32, i32, i1)
declare void &dx.op.bufferStore.i32(i32, %dx.types.Handle, i32, i32, i32, i32, i32, i32, i8)
!dx.version = !{{!0}}
!dx.valver = !{{!0}}
!dx.shaderModel = !{{!1}}
!dx.resources = !{{!2}}
!dx.entryPoints = !{{!4}}
!0 = !{{i32 1, i32 0}}
!1 = !{{!"cs", i32 6, i32 0}}
!2 = !{{null, !3, null, null}}
!3 = !{{{resources}}}
!4 = !{{void ()* &main, !"main", null, !2, !{{i32 4, !{{i32 64, i32 1, i32 1}}}}}}
!5 = {uav(0)}
"""
    source = new_folder() / "shader.ll"
    source.write_text(text.replace("|", "\n").replace("&", "@"))
    output_of("dxa", source, "-o", source.with_suffix(".dxil"))
    return ["-x", "dxbc-dxil"], source.with_suffix(".dxil").read_bytes()


def uav(number):
    return f'!{{i32 {number}, %buffer* undef, !"", i32 0, i32 {number}, i32 1, i32 11, i1 false, i1 false, i1 false, null}}'


def keep(value, handle="%u"):
    return (f"call void &dx.op.bufferStore.i32(i32 69, %dx.types.Handle {handle}, i32 0, i32 undef, i32 {value}, "
            "i32 undef, i32 undef, i32 undef, i8 1)|")


def cases(n, target):
    return "[" + each(n, f"i32 @0, label {target} ") + "]|"


def doubling(code, declarations=""):
    """Runs the code on %a, more times than any limit allows for the larger sizes."""
    return lambda n: dxil("%y = call i32 &f0(i32 %x)|" + keep("%y"), declarations + each(
        n.bit_length(), "define i32 &f@(i32 %a) {|%b = call i32 &f$(i32 %a)|%c = call i32 &f$(i32 %b)|ret i32 %c|}|")
        + f"define i32 &f{n.bit_length()}(i32 %a) {{|{code}|ret i32 %r|}}")


EMPTY_SHADER = b"SHEX", struct.pack("<3I", 0x50, 3, 0x0100003e)
BUMP_ALL = each(4000, "iadd r@.x, r@.x, l(1); ")
FAMILIES = {
    "container sections": lambda n: container([(b"NONE", b"")] * n + [EMPTY_SHADER]),
    "container elements that share a long name": lambda n: container(
        [(b"ISGN", struct.pack("<2I", n, 8) + struct.pack("<6I", 8 + 24 * n, 0, 0, 3, 0, 1) * n + b"a" * 20 * n + bytes(4)),
         EMPTY_SHADER]),
    "root signature ranges": lambda n: root_signature(f"DescriptorTable({each(n, 'SRV(t@)', ',')})"),
    "root signature samplers": lambda n: root_signature(each(n, "StaticSampler(s@)", ",")),
    "preprocessor macros": lambda n: preprocessed(each(n, "#define M@ @\n") + each(n, "M@ ")),
    "preprocessor chain": lambda n: preprocessed(each(n, "#define M@ M$\n") + "M0"),
    "preprocessor chain of calls": lambda n: preprocessed(each(n, "#define M@(x) M$(x)\n") + "M0(1)"),
    "preprocessor conditions": lambda n: preprocessed("#if 1\n" * n + "#endif\n" * n),
    "preprocessor pastes": lambda n: preprocessed("#define M(x) x" + "##x" * n + "\nM(abcd)"),
    "preprocessor open calls": lambda n: preprocessed("#define M(x) x\n" + "M(" * n),
    "preprocessor long definition, repeated uses": lambda n: preprocessed("#define M(x) " + "x " * n + "\n" + "M() " * n),
    "preprocessor line splices": lambda n: preprocessed("a\\\n" * n * 10),
    "preprocessor open strings": lambda n: preprocessed('"\\' * n * 10),
    "preprocessor long comment": lambda n: preprocessed("/* " * n * 100),
    "preprocessor long file name": lambda n: preprocessed(f'#line 1 "{"a" * n}"\n' + "__FILE__\n" * n),
    "preprocessor markers": lambda n: preprocessed(f'#line 1 "{"a" * n}"\n' + ("x" + "\n" * 12) * n),
    "hlsl locals": lambda n: pixel(each(n, "float v@ = p.x + @;") + each(n, "p.y += v@;")),
    "hlsl locals and branches": lambda n: pixel(each(n, "float v@ = @;") + each(n, "if (p.x > @) p.y += v@;")),
    "hlsl locals and loops": lambda n: pixel(each(n, "float v@ = @;") + each(n, "while (p.x > @) p.x -= v@;")),
    "hlsl globals": lambda n: pixel("", each(n, "static float g@ = @;")),
    "hlsl uniforms": lambda n: pixel("p.x += g0", each(n, "float g@;")),
    "hlsl packed uniforms": lambda n: pixel("p.x += g0", "cbuffer b {" + each(n, "float g@ : packoffset(c@);") + "}"),
    "hlsl buffers": lambda n: pixel(each(n, "p += g@;"), each(n, "cbuffer b@ { float g@; }"), "ps_5_1"),
    "hlsl textures": lambda n: pixel(each(n, "p += t@[p.xy];"), each(n, "Texture2D t@;"), "ps_5_1"),
    "hlsl reserved textures": lambda n: pixel(each(n, "p += t@[p.xy];"), each(n, "Texture2D t@ : register(t@);"), "ps_5_1"),
    "hlsl spaces": lambda n: pixel(each(n, "p += t@[p.xy];"), each(n, "Texture2D t@ : register(t0, space@);"), "ps_5_1"),
    "hlsl fields": lambda n: pixel("S s;" + each(n, "s.f@ = p.x;"), "struct S {" + each(n, "float f@;") + "};"),
    "hlsl structures": lambda n: pixel("", each(n, "struct S@ { float f; }; static S@ s@[2];")),
    "hlsl array types": lambda n: pixel("", each(n, "typedef float T@[$];")),
    "hlsl functions": lambda n: pixel(each(n, "p = f@(p);"), each(n, "float4 f@(float4 a) { return a + @; }")),
    "hlsl overloads": lambda n: pixel(each(n, "f((S@)0);"), each(n, "struct S@ { float x; }; void f(S@ a) {}")),
    "hlsl methods": lambda n: pixel("S s;" + each(n, "s.f@();"), "struct S {" + each(n, "void f@() {}") + "};"),
    "hlsl namespaces": lambda n: pixel("", each(n, "namespace n@ {") + "}" * n),
    "hlsl blocks": lambda n: pixel("{" * n + "}" * n),
    "hlsl cases": lambda n: pixel("switch (int(p.x)) {" + each(n, "case @: p.y += @; break;") + "}"),
    "hlsl returns": lambda n: pixel(each(n, "if (p.x == @) return @;")),
    "hlsl inlined returns": lambda n: pixel("p = f(p.x)", "float f(float x) {" + each(n, "if (x == @) return @;") + "return 0; }"),
    "hlsl breaks": lambda n: pixel("while (p.w) {" + each(n, "if (p.x == @) break; p.x *= 2;") + "}"),
    "hlsl else chain": lambda n: pixel(each(n, "if (p.x == @) p.y = @; else ") + "p = 0"),
    "hlsl initialiser": lambda n: pixel(f"float a[] = {{{each(n, 'p.x + @', ',')}}}; p = a[p.y]"),
    "hlsl array stores": lambda n: pixel(f"float a[{n}];" + each(n, "a[@] = p.x; a[p.y] = @;") + "p = a[p.z]"),
    "hlsl array copies": lambda n: pixel(f"float a[{n}], b[{n}];" + "a = b;" * n),
    "hlsl swizzles": lambda n: pixel("p = p" + ".yzwx" * n),
    "hlsl commas": lambda n: pixel("p = (p" + ", p++" * n + ")"),
    "hlsl attributes": lambda n: pixel(each(n, "[a@]") + "if (p.x) p = 0"),
    "hlsl empty structures": lambda n: pixel("S20 s = (S20)0", "struct S0 {};" + each(20, "struct S$ { S@ a, b, c; };") + " " * n),
    "hlsl reflected structures": lambda n: pixel(
        "p = s.x", "struct S0 {};" + each(20, "struct S$ { S@ a, b, c; };") + "struct T { S20 e; float x; } s;" + " " * n),
    "hlsl long names": lambda n: pixel(each(100, "p += s.a[@].Load(0);"), f"struct {{ Texture2D a[100], {'b' * n}[{n}]; }} s;"),
    "hlsl unrolled costly operations": lambda n: pixel(
        f"[unroll] for (int i = 0; i < {n // 100}; ++i) [unroll] for (int j = 0; j < 100; ++j) p = int4(asfloat(f32tof16(p.yzwx)))"),
    "hlsl semantics": lambda n: (["-x", "hlsl", "-p", "vs_5_0"],
                                 f"struct S {{{each(n, 'float f@ : F@;')}}}; void main(S s) {{}}".encode()),
    "tpf branches over live temps": lambda n: on_temps(each(n, "if_nz r0.x; iadd r1.x, r1.x, l(@); endif; ")),
    "tpf breaks over live temps": lambda n: on_temps("loop; " + each(n, "breakc_z r0.x; iadd r0.x, r0.x, l(@); ") + BUMP_ALL + "endloop"),
    "tpf continues over live temps": lambda n: on_temps(
        "loop; breakc_z r1.x; " + each(n, "continuec_z r0.x; iadd r0.x, r0.x, l(@); ") + BUMP_ALL + "endloop"),
    "tpf cases over live temps": lambda n: on_temps(
        "switch r0.x; " + each(n, "case l(@); mov r1.x, l(@); break; ") + "default; " + BUMP_ALL + "endswitch"),
    "tpf nesting over live temps": lambda n: on_temps("if_nz r0.x; " * n + BUMP_ALL + "endif; " * n),
    "tpf nested loops": lambda n: compute("loop; breakc_z vThreadID.x; " * n + "endloop; " * n),
    "tpf ranges": lambda n: compute(each(n, "dcl_uav_raw u@[@:@], space=0; ") + each(n, "store_raw u@[@].x, l(0), l(0); "), "5_1"),
    "tpf arrays": lambda n: compute("dcl_uav_raw u0; " + each(n, "dcl_indexableTemp x@[4000], 4; ")
                                    + each(n, "mov x@[vThreadID.x + 0].x, l(1); store_raw u0.x, l(0), x@[1].x; ")),
    "tpf calls with costly operations": lambda n: compute(
        "dcl_uav_raw u0; ld_raw r0.xyzw, l(0), u0.xyzw; call l0; store_raw u0.xyzw, l(0), r0.xyzw; ret; "
        + each(n.bit_length() - 1, "label l@; call l$; call l$; ret; ") + f"label l{n.bit_length() - 1}; "
        + "f32tof16 r0.xyzw, r0.yzwx; ftoi r0.xyzw, r0.xyzw; " * 100),
    "tpf labels": lambda n: compute(each(n, "call l@; ") + each(n, "ret; label l@; ")),
}
DXIL_FAMILIES = {
    "dxil cases around phis": lambda n: dxil(
        f"switch i32 %x, label %end {cases(n, '%c@')}" + each(n, "c@:|" + keep("@") + "br label %join|")
        + "join:|br label %end|end:|" + each(n, "%p@ = phi i32 [@, %entry], [%x, %join]|") + each(n, keep("%p@"))),
    "dxil exits from a nest": lambda n: dxil(
        "br label %h0|" + each(300, "h@:|br label %h$|") + "h300:|br label %b0|"
        + each(n, "b@:|%c@ = icmp eq i32 %x, @|br i1 %c@, label %e@, label %b$|e@:|" + keep("@") + "ret void|")
        + f"b{n}:|br label %l300|" + each(300, "l$:|br i1 %odd, label %h@, label %l@|") + "l0:"),
    "dxil entries to one cycle": lambda n: dxil(
        f"switch i32 %x, label %b{n} {cases(n, '%b@')}" + each(n, "b@:|" + keep("@") + "br label %b$|")
        + f"b{n}:|br i1 %odd, label %b0, label %end|end:"),
    "dxil two-way chain": lambda n: dxil(
        f"br i1 %odd, label %b0, label %b{n}|b0:|br label %b1|"
        + "".join(f"b{i}:|{keep(i)}br i1 %odd, label %b{i - 1}, label %b{i + 1}|" for i in range(1, n + 1)) + f"b{n + 1}:"),
    "dxil two-way chain with all entries": lambda n: dxil(
        f"switch i32 %x, label %b{n} {cases(n, '%b@')}b0:|br label %b1|"
        + "".join(f"b{i}:|{keep(i)}br i1 %odd, label %b{i - 1}, label %b{i + 1}|" for i in range(1, n + 1)) + f"b{n + 1}:"),
    "dxil nested loops with side entries": lambda n: dxil(
        "br label %h0|" + each(n, "h@:|br i1 %odd, label %h$, label %l$|") + f"h{n}:|br label %l{n}|"
        + each(n, "l$:|" + keep("@") + "br i1 %odd, label %h@, label %l@|") + "l0:"),
    "dxil back edges to one header": lambda n: dxil(
        "br label %b0|" + each(n, "b@:|" + keep("@") + "br i1 %odd, label %b0, label %b$|") + f"b{n}:"),
    "dxil fall-through": lambda n: dxil(
        f"switch i32 %x, label %b{n} {cases(n, '%b@')}" + each(n, "b@:|" + keep("@") + "br label %b$|") + f"b{n}:"),
    "dxil resources": lambda n: dxil(
        each(n, "%u@ = call %dx.types.Handle &dx.op.createHandle(i32 57, i8 1, i32 @, i32 @, i1 false)|" + keep("0", "%u@")),
        resources=each(n, uav("@"), ",")),
    "dxil globals": lambda n: dxil(
        each(n, "%p@ = getelementptr [60 x i32], [60 x i32]* &g@, i32 0, i32 %x|%v@ = load i32, i32* %p@|" + keep("%v@")),
        each(n, "&g@ = internal global [60 x i32] zeroinitializer|")),
    "dxil one table in many globals": lambda n: dxil(
        each(400, f"%p@ = getelementptr [{n} x i32], [{n} x i32]* &g@, i32 0, i32 %x|%v@ = load i32, i32* %p@|" + keep("%v@")),
        each(400, f"&g@ = internal global [{n} x i32] [{'i32 7,' * (n - 1)} i32 1]|")),
    "dxil insertions": lambda n: dxil(
        f"%a0 = insertvalue [{n} x i32] undef, i32 %x, 0|" + each(n, f"%a$ = insertvalue [{n} x i32] %a@, i32 %x, @|")),
    "dxil array copies": lambda n: dxil(
        f"%a = alloca [{n} x i32]|" + each(n, f"%v@ = load [{n} x i32], [{n} x i32]* %a|")),
    "dxil calls": doubling("%r = udiv i32 %a, %a"),
    "dxil calls with conversions": doubling(
        "%v0 = add i32 %a, 1|" + each(12, "%f@ = bitcast i32 %v@ to float|%v$ = call i32 &dx.op.legacyF32ToF16(i32 130, float %f@)|")
        + "%r = add i32 %v12, 1", "declare i32 &dx.op.legacyF32ToF16(i32, float)|"),
    "dxil calls with branches": doubling(
        "s:|%c = icmp eq i32 %a, 1|br i1 %c, label %t, label %e|t:|br label %e|e:|%r = phi i32 [%a, %s], [3, %t]"),
    "dxil calls with a large switch": doubling(
        f"s:|switch i32 %a, label %e {cases(2000, '%t')}t:|br label %e|e:|%r = phi i32 [%a, %s], [3, %t]"),
    "dxil calls with costly operations": doubling(
        "%v0 = add i32 %a, 1|" + each(5, "%v$ = call i32 &dx.op.waveMultiPrefixOp.i32(i32 166, i32 %v@, i32 %a, i32 %a, i32 %a, i32 %a, i8 0, i8 1)|")
        + "%r = add i32 %v5, 1", "declare i32 &dx.op.waveMultiPrefixOp.i32(i32, i32, i32, i32, i32, i32, i8, i8)|"),
}
if shutil.which("dxa"):
    FAMILIES.update(DXIL_FAMILIES)
else:
    print("DXC's assembler, dxa, is not on the path, so DXIL is left out.")
