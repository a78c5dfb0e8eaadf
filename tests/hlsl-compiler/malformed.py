"""Sources that mutation once turned into a crash, or into bytecode that could not be translated."""
from harness import COMPILER, check, finish, run

CASES = [
    ("ps_5_0", "struct E {}; float4 main() : SV_Target { E e; return e.x; }", "E5"),
    ("ps_5_0", "float4 main(float4 p[2] : SV_Position) : SV_Target { return p[1]; }", "only one SV_Position"),
    ("vs_5_0", "void main(out float2x2 p : SV_Position) { p = 0; }", "only one SV_Position"),
    ("vs_5_0", "void main(out float4 p : SV_Position, out float q : SV_Position) { p = 0; q = 0; }", "already in use"),
]

for profile, source, message in CASES:
    done = run(COMPILER, "-x", "hlsl", "-p", profile, "-b", "spirv-binary", stdin=source.encode())
    check(done.returncode == 1 and message in done.errors, f"{source}: {done.returncode}: {done.errors}")
finish()
