"""The message for each kind of fault."""
import struct

from d3dbc.assembler import assemble
from harness import COMPILER, check, finish, run


def words(*values):
    return struct.pack(f"<{len(values)}I", *values)


def doubling_calls(count):
    routines = "".join(f"label l{i}; call l{i + 1}; call l{i + 1}; ret; " for i in range(count))
    return f"vs_3_0; call l0; ret; {routines}label l{count}; add r0, r0, c0; ret"


CASES = [
    (words(0x00010100, 0xffff), "is not a shader of model 1 to 3"),
    (words(0xfffe0400, 0xffff), "names model 4.0"),
    (words(0xfffe0200), "cut off"),
    (words(0xfffe0200, 0x7ffffffe, 0xffff), "cut off"),
    (assemble("ps_1_1; mov r0, v0")[:-8], "(mov): The shader is cut off"),
    (words(0xfffe0200, 75, 0xffff), "Opcode 75 is unknown"),
    (words(0xfffe0200, 0x01000001, 0x800f0000, 0x80e40000, 0xffff), "states a length of 1"),
    (words(0xfffe0200, 0x02000001, 0x800f0000, 0xf0e41800, 0xffff), "Register type 31"),
    (words(0xfffe0200, 0x02000001, 0x800f0000, 0x8fe40000, 0xffff), "Source modifier 15"),
    (words(0xfffe0200, 0x0200001f, 0x8000001f, 0x900f0000, 0xffff), "Usage 31"),
    (words(0xfffe0200) + words(0) * (1 << 18 | 1) + words(0xffff), "more than 262144 instructions"),
    ("vs_2_0; mov r0, c0[r0.x]", "Only aL, or a0"),
    ("ps_3_0; mov r0, v3", "v3 is not declared"),
    ("vs_3_0; mov o2, c0", "o2 is not declared"),
    ("ps_2_0; texld r0, c0, s2", "s2 is not declared"),
    ("ps_3_0; dcl_color v0.xy; dcl_fog v0.y", "v0 is declared twice"),
    ("ps_3_0; dcl_2d s0; dcl_cube s0", "s0 is declared twice"),
    ("ps_3_0; dcl_2d s16", "s16 cannot be a sampler"),
    ("vs_2_0; dcl_position oPos", "oPos cannot be declared"),
    ("vs_2_0; mov c0, r0", "c0 cannot be written"),
    ("vs_2_0; mov r0, oPos", "oPos cannot be read"),
    ("vs_2_0; mov r0, r1[a0.x]", "r1, with an address, cannot be read"),
    ("vs_2_0; mov oT8, r0", "oT8 cannot be written"),
    ("vs_3_0; mov p0, r0", "p0 cannot be written"),
    ("vs_2_0; defi c0, 1, 2, 3, 4", "c0 cannot be defined"),
    ("vs_2_0; dsx r0, r0", "belongs in pixel shaders"),
    ("ps_1_4; texbem t1, t0", "belongs in ps_1_0 to ps_1_3"),
    ("ps_1_1; tex r0", "r0 cannot be a texture stage"),
    ("ps_1_1; tex t0; texm3x3tex t1, t0", "needs 2 pad instructions"),
    ("vs_2_0; mov r0, c0[aL]", "outside any \"loop\""),
    ("vs_2_0; rep c0; endrep", "c0 cannot be the count"),
    ("vs_2_0; rep i0; endloop", "matches no \"loop\""),
    ("vs_2_0; else", "matches no \"if\""),
    ("vs_2_0; if r0.x; endif", "r0 cannot be a condition"),
    ("vs_3_0; break", "outside any loop"),
    ("vs_2_0; if b0", "The code ends inside"),
    ("vs_1_1; if b0; endif", "no flow control"),
    ("vs_2_0; call l1", "no label l1"),
    ("vs_2_0; call l1; ret; label l1; call l1; ret", "Calls recurse"),
    ("vs_3_0; " + "rep i0; " * 17 + "endrep; " * 17, "nest more than 16"),
    (doubling_calls(30), "grows too large"),
]

for source, message in CASES:
    done = run(COMPILER, "-x", "d3dbc", "-n", stdin=assemble(source) if isinstance(source, str) else source)
    check(done.returncode == 1 and message in done.errors and ": E70" in done.errors, f"{message}: {done.errors}")
finish()
