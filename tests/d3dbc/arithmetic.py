"""Each arithmetic instruction and modifier, and each way to reach a constant, against the model."""
from d3dbc.execution import HEADER, modelled_test, run_scripts
from harness import finish

CONSTANTS = {"c0": [0.75, -1.5, 2.25, 0.5], "c1": [-2.0, 0.25, 2.25, 3.0], "c2": [1.25, 4.0, -0.5, -3.5],
             "c3": [0.0, 0.0, 0.0, 0.0], "c4": [2.51, -2.5, 1.49, -0.51], "c5": [9.0, 8.0, 7.0, 6.0],
             "c6": [1 / 32, 0.5, 0, 0], "c255": [1.0, 2.0, 3.0, 4.0], "c256": [5.0, 5.0, 5.0, 5.0]}

PIXEL = """add r0, c0, -c1.wzyx | sub r0.xz, c0_abs, c1 | mul_sat r0, c0, c2 | mad r0, -c0_abs, c1.y, c2 | min r0, c0, c1
max r0, c0, c1 | lrp r0, c0, c1, c2 | frc r0, c0 | abs r0, c2 | cmp r0, c0, c1, c2 | cmp r0, -c3, c1, c2
dp3 r0, c0, c1 | dp4 r0.yw, c0, c2 | dp2add r0, c0, c1, c2.y | crs r0.xyz, c0, c1 | nrm r0, c2 | nrm r0, c3
rcp r0, c0.y | rcp r0, c3.x | rsq r0, c0.y | rsq r0, c3.x | exp r0, c0.y | log r0, c0.y | log r0, c3.x
pow r0, c0.y, c1.z | pow r0, c3.x, c3.x | pow r0, c3.x, c1.w | sincos r0.xy, c0.x | sincos r0.y, c0.y
m4x4 r0, c5, c0 | m4x3 r0.xyz, c5, c0 | m3x4 r0, c5, c0 | m3x3 r0.xyz, c5, c0 | m3x2 r0.xy, c5, c1
mov r1, c0; mov r2, c1; m3x2 r0.xy, c5, r1 | mov r0, r0.yzwx; add r0, r0, r0.wxyz
rcp r1, c3.x; mul r0, r1, c3 | rsq r1, c3.x; mad r0, c3, -r1, c0 | log r1, c3.x; mul r0, r1_abs, c3
setp_gt p0, c0, c1; (p0) mov r0, c2 | setp_le p0, c0, c1; (!p0.z) mov r0.xy, c2; (p0.zxxy) add r0, r0, c1
setp_eq p0, c0, c1; (p0) mov r0, c2 | setp_ne p0, c0, c1; (p0) mov r0, c2 | setp_ge p0, c0, c1; (p0) mov r0, c2
setp_lt p0.xy, c0, c1; (p0) mov r0, c2 | mov r0, c1; def c1, 3, 2, 1, 0"""

VERTEX = """slt r0, c0, c1 | sge r0, c0, c1 | sgn r0, c0, r1, r2 | sgn r0, c3, r1, r2 | lit r0, c0.xzyw | lit r0, c1 | lit r0, c0
dst r0, c0, c2 | expp r0, c0.y | logp r0, c2.w | rcp r0, c0 | sincos r0.xy, c0.x, c4, c5
mova a0, c4; mov r0.x, c0[a0.x]; mov r0.y, c5[a0.y]; mov r0.z, c1[a0.z]; mov r0.w, c1[a0.w]
mova a0, c4; mov r0, c0[a0.y] | mova a0, c4; mov r0.xy, c252[a0.x]; mov r0.zw, c253[a0.x]
def c3, 1, 2, 3, 4; def c1, 7, 7, 7, 7; mova a0, c4; add r0, c0[a0.x], c1[a0.z] | mova a0.x, c4.z; m3x3 r0.xyz, c5, c0[a0.x]"""

OLD_VERTEX = "expp r0, c0.y | mov a0.x, c4.x; mov r0, c0[a0.x] | mov a0.x, c4.w; mov r0, c2[a0.x]"

OLD_PIXEL = """mov r0, c0 | def c0, 3, -2, 0.5, 0; mov r0, c0 | add r0, c0_bias, -c1_bias | mul r0, c0_bx2, -c1_bx2
sub r0, 1-c0, c1_x2 | mov r0, -c0_x2 | mov_x2 r0, c0 | mov_x4_sat r0, c1 | mov_x8 r0, c0 | mov_d2 r0, c0 | mov_d4 r0, c0
mov_d8 r0, c0 | cnd r0, c0, c1, c2 | mov r0, c0; mov r0.xyz, r0.w; +mov r0.w, r0.z
mov r0, c0; mov r0.w, c1.y; +add r0.xyz, r0.w, c2"""


def cases(table, before, after, ulps):
    bodies = [body.strip() for line in table.split("\n") for body in line.split("|")]
    return HEADER + "".join(modelled_test(f"{before}; mov r0, c5; {body}; {after}", CONSTANTS, ulps) for body in bodies)


run_scripts({
    "pixel": cases(PIXEL, "ps_3_0", "mov oC0, r0", 64),
    "vertex": cases(VERTEX, "vs_2_0; dcl_position v0", "mov oPos, v0; mov oT0, r0", 64),
    "old-vertex": cases(OLD_VERTEX, "vs_1_1", "mov oPos, v0; mov oT0, r0", 64),
    "old-pixel": cases(OLD_PIXEL, "ps_1_4", "mad r0, r0, c6.x, c6.y", 0),
    "clamped": HEADER + modelled_test("ps_1_1; add r0, c0, c0", CONSTANTS),
})
finish()
