"""Bad shaders are refused with a message that says why, and no damage to a good one gives a crash or invalid SPIR-V.
Usage: bad_input.py [MUTATIONS [SEED]]"""
import random
import re
import struct
import sys

from harness import COMPILER, check, check_valid, finish, run
from tpf.assembler import assemble
from tpf.execution import SHADERS

CS = "cs_5_0; dcl_thread_group 1, 1, 1; "
PS = "ps_5_0; .input; .param A.xy, v0.xy, float; .text; dcl_sampler s0, mode_default; "
FLOATS = "(float,float,float,float)"
DOUBLING = "".join(f"label l{i}; call l{i + 1}; call l{i + 1}; ret; " for i in range(30))
COSTLY = "f32tof16 r0.xyzw, r0.yzwx; ftoi r0.xyzw, r0.xyzw; "
# A value for each of 2,000 slots on each of 2,000 edges.
WIDE_JOIN = ("dcl_uav_raw u0; loop; breakc_z r0.x; " + "continuec_z r1.x; " * 2000
             + "".join(f"ld_raw r{i}.xyzw, l(0), u0.xyzw; " for i in range(500)) + "endloop; "
             + "".join(f"store_raw u0.xyzw, l(0), r{i}.xyzw; " for i in range(500)))
CASES = {
    "ps_3_0": "Shader model 3.0",
    "cs_5_0; ret": "A compute shader needs dcl_thread_group",
    "cs_5_0; dcl_thread_group 64, 64, 1": "number of threads is 4096",
    "gs_5_0; dcl_maxout 1": "needs dcl_inputprimitive",
    "hs_5_0; hs_decls; ret": "outside any phase",
    CS + "words 0x0100006b": "Opcode 107 is unknown",
    CS + "words 0x7f000036": "A length of 127 words does not fit",
    CS + "words 0x36": "A length of 0 words",
    CS + "words 0x1835 0xffffffff": "A length of 4294967295 words",
    CS + "words 0x02000036 0x00100012": "(mov): The instruction is cut short",
    CS + "words 0x02000036 0x000ff000": "Register type 255",
    CS + "mov r4096.x, l(0)": "Temp r4096",
    CS + "mov l(0), l(0)": 'Register "l" cannot be written',
    CS + "mov r0.x, v0.x": 'Register "v" cannot be read here in a compute shader',
    CS + "mov r0.x, vCycleCounter.x": "cycle counter is not supported",
    CS + "mov r0.x, cb2[0].x": "cb2 is not declared",
    CS + "mov r0.x, icb[0].x": "immediate constant buffer is not declared",
    CS + "mov x1[0].x, l(0)": "x1 is not declared",
    CS + "dcl_indexableTemp x0[4097], 4": "length is 4097",
    CS + "dcl_tgsm_raw g0, 32768; dcl_tgsm_raw g1, 4": "total of shared bytes is 32772",
    CS + "dcl_uav_raw u0; dcl_uav_raw u0": "u0 is declared twice",
    CS + "dcl_uav_structured u0, 6": "no multiple of 4",
    CS + "dcl_uav_raw u0; ld_structured r0.x, l(0), l(0), u0.xxxx": "cannot be used on raw memory",
    CS + "dcl_resource_raw t0; store_raw t0.x, l(0), l(0)": 'must be "u"',
    CS + f"dcl_uav_typed_buffer {FLOATS} u0; atomic_or u0, l(0), l(0)": "typed_buffer of floats",
    CS + "dadd r0.x, r0.xyxy, r0.xyxy": "Write mask 0x1",
    CS + "deriv_rtx r0.x, r0.x": "belongs in a pixel shader",
    CS + "emit": "belongs in a geometry shader",
    CS + "else": 'matches no "if"',
    CS + "loop; endif": 'matches no "if"',
    CS + "loop; ret": "ends inside",
    CS + "if_z r0.x; break; endif": "outside any loop or switch",
    CS + "loop; call l0; endloop; ret; label l0; continue": "outside any loop",
    CS + "switch r0.x; case l(1); break; case l(1); endswitch": "already has case 1",
    CS + "switch r0.x; default; default; endswitch": "already has a default",
    CS + "call l7": "l7 is not declared",
    CS + "call l0; ret; label l0; call l0": "Calls recurse",
    CS + "call l0; ret; " + DOUBLING + "label l30": "grows too large",
    CS + "mov r0.xyzw, vThreadID.xyzx; call l18; ret; " + DOUBLING + "label l30; " + COSTLY * 20: "grows too large",
    CS + WIDE_JOIN: "grows too large",
    CS + "words 0x02000090 0": "Class linkage",
    "cs_5_1; dcl_thread_group 1, 1, 1; dcl_uav_raw u0[2:3], space=0; store_raw u0[4].x, l(0), l(0)": "outside range u0",
    PS + "dcl_input_ps linear v1.x": "input signature has nothing for v1",
    PS + "mov r0.x, v[v0.x + 0].x": "no index range",
    PS + f"dcl_resource_buffer {FLOATS} t0; sample r0.x, v0.xyxx, t0.xyzw, s0": "typed_buffer",
    PS + f"dcl_resource_texture3d {FLOATS} t0; gather4 r0.x, v0.xyxx, t0.xyzw, s0.x": "texture_3d",
    PS + "sync_t": "belongs in a compute shader",
    "ps_5_0; .input; .param A.xy, v0.xy, float; .param B.y, v0.y, float": "B0 cannot have components that another has",
    "vs_5_0; .output; .param A.x, o32.x, float": "A0 cannot have register 0x20",
}

for text, message in CASES.items():
    done = run(COMPILER, "-x", "dxbc-tpf", stdin=assemble(text.replace("; ", "\n")))
    check(done.returncode == 1 and message in done.errors, f"{text[:200]}: {done.returncode}: {done.errors}")

count, seed = (int(argument) for argument in (sys.argv[1:] + ["40", "0"][len(sys.argv) - 1:]))
generator = random.Random(seed)
containers = [assemble(text) for _, text in SHADERS]
for attempt in range(count):
    words = [word for word, in struct.iter_unpack("<I", generator.choice(containers))]
    at = generator.randrange(12, len(words))
    words[at] = generator.choice([words[at] ^ 1 << generator.randrange(32), words[at] + 1 & 0xffffffff, generator.choice(words)])
    damaged, case = struct.pack(f"<{len(words)}I", *words), f"mutation {attempt} of seed {seed}"
    for target in ("d3d-asm", "spirv-binary"):
        done = run(COMPILER, "-x", "dxbc-tpf", "-b", target, stdin=damaged)
        check(done.returncode == 0 or (done.returncode == 1 and re.search(r"E\d{4}", done.errors)), f"{case}: {done.errors}")
    if done.returncode == 0:
        check_valid(case, done.stdout)
finish()
