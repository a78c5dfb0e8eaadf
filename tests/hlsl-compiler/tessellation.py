"""The Process*TessFactors*() intrinsics. With constant arguments, their results stand in the listing.
The model agrees with DXC 1.9, but for the three cases that docs/hlsl.md names."""
import math
import re

from harness import check, finish
from support import compile_hlsl

PARTITIONINGS = ["integer", "pow2", "fractional_odd", "fractional_even"]
REDUCTIONS = {"Avg": lambda x: sum(x) / len(x), "Max": max, "Min": min}
CASES = [([3.25, 9.5, 0.5, 70], [0.5, 0.75]), ([1.25, 1.5, 2, 2.75], [0.25, 3]), ([5, 12, 7, 20], [0.125, 1])]


def source(partitioning, call, widths):
    names = [f"v{i}" for i in range(len(widths))]
    fields = "".join(f"float{width} {name} : V{name[1]};" for name, width in zip(names, widths))
    return f"""struct Point {{ float4 p : P; }};
        struct Patch {{ {fields} float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; }};
        Patch constants() {{ Patch o = (Patch)0; {call}, {", ".join("o." + name for name in names)}); return o; }}
        [domain("tri")] [partitioning("{partitioning}")] [outputtopology("triangle_cw")] [outputcontrolpoints(1)]
        [patchconstantfunc("constants")] Point main() {{ return (Point)0; }}"""


def clamped(partitioning, x):
    return min(max(x, 2 if partitioning == "fractional_even" else 1), 63 if partitioning == "fractional_odd" else 64)


def rounded(partitioning, x):
    x = clamped(partitioning, x)
    return {"integer": math.ceil(x), "pow2": 2 ** math.ceil(math.log2(x))}.get(partitioning, x)


def model(partitioning, kind, reduction, edges, scales):
    edges = [max(x, 1) for x in edges]
    groups = {"Tri": [edges], "Quad": [edges] * 2, "2DQuad": [edges[1::2], edges[::2]]}[kind]
    inside = [clamped(partitioning, REDUCTIONS[reduction](group) * min(scale, 1))
              for group, scale in zip(groups, scales * 2)]
    if partitioning == "fractional_odd":
        ring = REDUCTIONS["Max" if reduction == "Max" else "Avg"]
        inside = [min(clamped(partitioning, ring(group)), 3) if x < 3 else x for x, group in zip(inside, groups)]
        inside = [max(x, min(max(inside), 3)) for x in inside]
    return [[rounded(partitioning, x) for x in edges], [rounded(partitioning, x) for x in inside], inside]


def literal(values):
    return f"float{len(values)}({', '.join(map(str, values))})"


def cases():
    for partitioning in PARTITIONINGS:
        for edges, scales in CASES:
            yield (partitioning, f"ProcessIsolineTessFactors({edges[0]}, {edges[2]}",
                   [[rounded(partitioning, x)] for x in edges[::2]])
            for kind in "Tri", "Quad", "2DQuad":
                given = edges[:3 if kind == "Tri" else 4], scales[:2 if kind == "2DQuad" else 1]
                for reduction in REDUCTIONS:
                    yield (partitioning, f"Process{kind}TessFactors{reduction}({literal(given[0])}, {literal(given[1])}",
                           model(partitioning, kind, reduction, *given))


if __name__ == "__main__":
    for partitioning, call, expected in cases():
        done = compile_hlsl(source(partitioning, call, list(map(len, expected))), "hs_5_0", target="d3d-asm")
        moves = re.findall(r"mov o\d\.(\w+), l\((.*)\)", done.text.split("hs_fork_phase")[-1])
        got = [float(text.split(",")["xyzw".index(lane) if "," in text else 0]) for mask, text in moves for lane in mask]
        wanted = sum(expected, [])
        check(len(got) == len(wanted) + 4 and all(math.isclose(a, b, rel_tol=1e-5) for a, b in zip(got, wanted)),
              f"{partitioning}, {call}: {got} for {wanted} {done.errors}")
    finish()
