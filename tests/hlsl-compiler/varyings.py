"""Passes random structures through random chains of stages, and compares what the pixel shader gets with a model. It
aims at signature packing, and at inputs and outputs that are indexed at run time.
Usage: varyings.py [FIRST_SEED COUNT [print]]"""
import random
from collections import namedtuple

from support import run_random_scripts

MAX_ROWS = 14
FLOAT_MODES = ["", "", "nointerpolation ", "noperspective ", "centroid "]
# A value grows by this with the vertex that it came from.
VERTEX_STEP = 1000

# A scalar or vector has no rows.
Field = namedtuple("Field", "mode type width rows is_matrix")
Scalar = namedtuple("Scalar", "field row lane")

POSITION = "float4 position : SV_Position;"
CORNER = "float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0, 1)"


class Interface:
    """A structure between two stages, and the value of each of its scalars."""

    def __init__(self, name, rng, has_position=True):
        self.name, self.random, self.fields, self.values = name, rng, [], {}
        for _ in range(rng.randint(1, 7)):
            type, rows = rng.choice(["float", "float", "int", "uint"]), rng.choice([0, 0, 0, 1, 2, 3])
            mode = rng.choice(FLOAT_MODES) if type == "float" else "nointerpolation "
            if sum(max(field.rows, 1) for field in self.fields) + rows < MAX_ROWS:
                self.fields.append(Field(mode * has_position, type, rng.randint(1, 4), rows, rng.random() < 0.3))
        self.members = [self.member(i, field) for i, field in enumerate(self.fields)]
        if has_position:
            self.members.insert(rng.randint(0, len(self.members)), POSITION)
        self.scalars = [Scalar(i, row, lane) for i, field in enumerate(self.fields)
                        for row in range(max(field.rows, 1)) for lane in range(field.width)]

    def member(self, index, field):
        semantic = self.name + "ABCDEFG"[index]
        if field.rows > 1 and field.width > 1 and field.is_matrix:
            return f"{field.mode}row_major {field.type}{field.rows}x{field.width} f{index} : {semantic};"
        rows = f"[{field.rows}]" if field.rows else ""
        return f"{field.mode}{field.type}{field.width} f{index}{rows} : {semantic};"

    def definition(self, more=""):
        return f"struct {self.name} {{ {' '.join(self.members)} {more}}};\n"

    def place(self, scalar):
        """The compiler does not know that numbers[i] is i."""
        row = self.random.choice([f"[{scalar.row}]", f"[numbers[{scalar.row}]]"]) * bool(self.fields[scalar.field].rows)
        return f"f{scalar.field}{row}.{'xyzw'[scalar.lane]}"

    def read(self, variable):
        scalar = self.random.choice(self.scalars)
        return f"{variable}.{self.place(scalar)}", self.values[scalar]

    def fill(self, source):
        """Gives the statements that declare and write "o". The source gives an expression and its value."""
        text = f"{self.name} o = ({self.name})0;\n"
        for number, scalar in enumerate(self.scalars):
            expression, value = source()
            self.values[scalar] = value + number
            text += f"o.{self.place(scalar)} = {expression} + {number};\n"
        return text


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.last, self.sections = None, ""
        # The first reader of whole primitives takes one vertex, after which all are alike.
        self.step = VERTEX_STEP

    def add_section(self, stage, definitions, code):
        self.sections += f"[{stage} shader]\nuint4 numbers;\n{definitions}{code}\n"

    def vertex_reader(self, interface, variable):
        step = self.step

        def read():
            vertex = self.random.randrange(3)
            text, value = interface.read(f"{variable}[{self.random.choice([vertex, f'numbers[{vertex}]'])}]")
            return text, value + step * vertex
        return read

    def vertex(self):
        self.last = Interface("V", self.random)
        body = self.last.fill(lambda: (f"id * {self.step}", 0))
        self.add_section("vertex", self.last.definition(),
                         f"V main(uint id : SV_VertexID)\n{{\n{body}o.position = {CORNER};\nreturn o;\n}}\n")

    def tessellation(self):
        before, points = self.last, Interface("H", self.random)
        patch, self.last = Interface("P", self.random, has_position=False), Interface("D", self.random)
        factors = "float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; "
        from_input = self.vertex_reader(before, "v")
        self.step = 0
        points_body = points.fill(from_input)
        from_points = self.vertex_reader(points, "h")
        patch_body = patch.fill(lambda: self.random.choice([from_input, from_points])())
        definitions = points.definition() + patch.definition(factors)
        self.add_section("hull", before.definition() + definitions,
                         f"P constants(InputPatch<V, 3> v, const OutputPatch<H, 3> h)\n{{\n{patch_body}"
                         "o.edges[0] = o.edges[1] = o.edges[2] = o.inside = 1;\nreturn o;\n}\n"
                         '[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")]\n'
                         '[outputcontrolpoints(3)] [patchconstantfunc("constants")]\n'
                         f"H main(InputPatch<V, 3> v, uint id : SV_OutputControlPointID)\n{{\n{points_body}"
                         "o.position = v[id].position;\nreturn o;\n}\n")
        body = self.last.fill(lambda: self.random.choice([from_points, lambda: patch.read("p")])())
        self.add_section("domain", definitions + self.last.definition(),
                         '[domain("tri")]\nD main(P p, const OutputPatch<H, 3> h, float3 w : SV_DomainLocation)\n'
                         f"{{\n{body}o.position = h[0].position * w.x + h[1].position * w.y + h[2].position * w.z;\n"
                         "return o;\n}\n")

    def geometry(self):
        before, self.last = self.last, Interface("G", self.random)
        body = self.last.fill(self.vertex_reader(before, "v"))
        self.add_section("geometry", before.definition() + self.last.definition(),
                         "[maxvertexcount(3)]\n"
                         f"void main(triangle {before.name} v[3], inout TriangleStream<G> stream)\n"
                         f"{{\n{body}for (uint id = 0; id < 3; ++id)\n{{\no.position = v[id].position;\n"
                         "stream.Append(o);\n}\n}\n")

    def pixel(self):
        """Gives the values of the row of pixels."""
        reads = [self.last.read("v") for _ in range(16)]
        self.add_section("pixel", self.last.definition(),
                         f"uint main({self.last.name} v) : SV_Target\n{{\n"
                         f"const float values[] = {{{', '.join(text for text, _ in reads)}}};\n"
                         "return round(values[v.position.x]);\n}\n")
        return [value for _, value in reads]

    def script(self):
        stages = [stage for stage in (self.tessellation, self.geometry) if self.random.random() < 0.5]
        if not stages:
            self.step = 0
        for stage in [self.vertex, *stages]:
            stage()
        expected = self.pixel()
        topology = "3 control point patch list" if self.tessellation in stages else "triangle list"
        return ("[require]\nshader model >= 5.0\ngeometry-shader\ntessellation-shader\n\n"
                f"[rtv 0]\nformat r32-uint\nsize (2d, {len(expected)}, 1)\n\n{self.sections}"
                f"[test]\nuniform 0 uint4 0 1 2 3\ndraw {topology} 3\nprobe (0, 0) u32{expected}\n")


run_random_scripts(lambda seed: Generator(seed).script(), 20)
