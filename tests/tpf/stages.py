"""Runs the scripts in this folder, whose shaders are assembly. The same text must come back from the d3d-asm target."""
import re

from harness import COMPILER, check, check_equal, check_valid, finish, output_of
from tpf.assembler import assemble
from tpf.execution import SCRIPTS, SHADERS, run_scripts


def disassemble(text, formatting):
    return output_of(COMPILER, "-b", "d3d-asm", f"--formatting={formatting}", stdin=assemble(text)).decode()


for name, text in SHADERS:
    check_equal(disassemble(text, "+signatures").split("\n"), text.split("\n"))
    check_valid(name, output_of(COMPILER, stdin=assemble(text)))

NESTED = "ps_4_0\nloop\n    breakc_z r0.x\nendloop\nret\n"
check_equal(disassemble(NESTED, "-indent"), NESTED.replace("    ", ""))
check_equal(re.findall(r"/\* (\w+) \*/", disassemble(NESTED, "+offsets")), ["0x0008", "0x000c", "0x0018", "0x001c"])
coloured = disassemble(NESTED, "+colour")
check(coloured != NESTED and re.sub("\x1b\\[[\\d;]*m", "", coloured) == NESTED, coloured)
IMMEDIATES = "ps_4_0\nadd r0.xyzw, l(0.500000, -0.000000, 1.00000012, 1.00000002e+30), l(0x7fc00001, 0x00000001, 0.100000, 0x7f800000)\n"
check_equal(disassemble(IMMEDIATES, "+indent"), IMMEDIATES)

# Lanes that leave in different iterations must not take the derivative together, so it stays inside the loop.
LEAVING = ("ps_4_0; .input; .param A.xy, v0.xy, float; .output; .param SV_Target.x, o0.x, float, TARGET; .text; "
           "dcl_input_ps linear v0.xy; loop; lt r0.x, v0.x, r0.y; if_nz r0.x; deriv_rtx o0.x, r0.y; break; endif; "
           "add r0.y, r0.y, v0.y; endloop; ret")
structure = output_of(COMPILER, "--dump=structure", stdin=assemble(LEAVING.replace("; ", "\n"))).decode()
check("ddx" in re.search(r"^( +)loop \{$(.*?)^\1\}", structure, re.M | re.S)[2], structure)

run_scripts({name: script for name, script in SCRIPTS.items() if "[test]" in script})
finish()
