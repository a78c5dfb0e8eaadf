"""Runs the scripts in this folder, whose shaders are assembly. The same text must come back from the d3d-asm target."""
import re

from d3dbc.assembler import assemble
from d3dbc.execution import SCRIPTS, SHADERS, run_scripts
from harness import COMPILER, check, check_equal, check_valid, finish, output_of


def disassemble(code, formatting="+indent"):
    return output_of(COMPILER, "-b", "d3d-asm", f"--formatting={formatting}", stdin=code).decode()


for name, text in SHADERS:
    check_equal(assemble(disassemble(assemble(text))), assemble(text))
    check_valid(name, output_of(COMPILER, stdin=assemble(text)))

LISTING = """vs_3_0
dcl_position v0
dcl_texcoord3 o1.xy
dcl_cube s1
def c4000, 0.500000, -1.000000, 1.00000012, 0.000000
defi i2, 3, -1, 0, 0
defb b1, true
loop aL, i2
    if_lt -v0_abs.x, c2[aL].y
        (!p0.x) mad_sat o1[aL].xy, c1[a0.w].wzyx, r0, r1
    else
        breakp p0.z
    endif
endloop
"""
code = assemble(LISTING)
check_equal(disassemble(code), LISTING)
check_equal(disassemble(code, "-indent"), LISTING.replace("    ", ""))
check_equal(re.findall(r"/\* (\w+) \*/", disassemble(code, "+offsets"))[:3], ["0x0004", "0x0010", "0x001c"])
check_equal(re.sub("\x1b\\[[\\d;]*m", "", disassemble(code, "+colour")), LISTING)
check(".output\n.param TEXCOORD3.xy, o1.xy, float\n.text\n" in disassemble(code, "+signatures"))
OLD = "ps_1_1\ntex t0\ntexcoord t1\ndp3_x2_sat r0.xyz, t0_bx2, 1-t1\n+mov r0.w, -v0_bias.w\n"
check_equal(disassemble(assemble(OLD)), OLD)
# A comment, and bytes after the end.
check_equal(disassemble(assemble(OLD)[:4] + b"\xfe\xff\2\0CTAB\xff\xff\0\0" + assemble(OLD)[4:] + b"\0\0\0"), OLD)

run_scripts(SCRIPTS)
finish()
