"""Copies parts of random structures between buffers, groupshared memory and local variables, and compares the results
with a model's. It aims at packing, addresses and merged accesses. Usage: layouts.py [FIRST_SEED COUNT [print]]"""
import random
import struct
from collections import namedtuple

from support import run_random_scripts

THREADS = 4
# Each thread has this many structures of each writable array, and bytes of the writable raw buffer.
OWN_COUNT = 2
OWN_BYTES = 256
ROW = 16
MAX_SCALARS = 64
SCALAR_SIZES = {"uint": 4, "int": 4, "float": 4, "double": 8}

Scalar = namedtuple("Scalar", "name")
Vector = namedtuple("Vector", "element count")
Matrix = namedtuple("Matrix", "element count is_row_major")
Array = namedtuple("Array", "element count")
Struct = namedtuple("Struct", "name fields")
Place = namedtuple("Place", "text type memory path_of")


def align(offset, alignment):
    return -(-offset // alignment) * alignment


def parts(type):
    return type.fields if isinstance(type, Struct) else [type.element] * type.count


def paths(type):
    if isinstance(type, Scalar):
        return [()]
    return [(i, *path) for i, part in enumerate(parts(type)) for path in paths(part)]


def alignment(type):
    return SCALAR_SIZES[type.name] if isinstance(type, Scalar) else max(map(alignment, parts(type)))


def lay_out(type, offset, in_rows):
    """Gives each scalar's offset and size by its path, and the end. Constant buffers are in rows; others are tight."""
    offset = align(offset, alignment(type))
    if isinstance(type, Scalar):
        return {(): (offset, alignment(type))}, offset + alignment(type)
    if isinstance(type, Matrix):
        row = type.element
        vector, count = (row, type.count) if type.is_row_major else (Vector(row.element, type.count), row.count)
        places, end = lay_out(Array(vector, count), offset, in_rows and count > 1)
        return {path[::1 if type.is_row_major else -1]: place for path, place in places.items()}, end
    if in_rows and (not isinstance(type, Vector) or offset % ROW + type.count * alignment(type) > ROW):
        offset = align(offset, ROW)
    places = {}
    for i, part in enumerate(parts(type)):
        inner, offset = lay_out(part, align(offset, ROW) if in_rows and isinstance(type, Array) else offset, in_rows)
        places |= {(i, *path): place for path, place in inner.items()}
    return places, offset if in_rows else align(offset, alignment(type))


def declaration(type, name):
    if isinstance(type, Array):
        return declaration(type.element, f"{name}[{type.count}]")
    if isinstance(type, Matrix):
        row = type.element
        return f"{'row' if type.is_row_major else 'column'}_major {row.element.name}{type.count}x{row.count} {name}"
    return f"{type.element.name}{type.count} {name}" if isinstance(type, Vector) else f"{type.name} {name}"


def definition(type):
    fields = [declaration(field, f"f{i}") for i, field in enumerate(type.fields)]
    return f"struct {type.name} {{ {'; '.join(fields)}; }};\n"


def words(data):
    return [hex(word) for word, in struct.iter_unpack("<I", data)]


class Memory:
    """An array of structures, as bytes."""

    def __init__(self, name, type, rng, in_rows=False, is_private=False):
        self.name, self.type, self.is_private = name, type, is_private
        self.places, size = lay_out(type, 0, in_rows)
        # Any run of these is a normal float, which a copy keeps.
        self.bytes = bytearray(b"".join(struct.pack("<H", rng.randrange(0x4000, 0x6000))
                                        for _ in range(align(size, ROW if in_rows else 4) // 2)))

    def span(self, path):
        offset, size = self.places[path]
        return slice(offset, offset + size)


class Generator:
    """A statement is its HLSL, and a function that does the same for one thread."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.seed = [self.random.randrange(16) for _ in range(4)]
        while True:
            self.structs = []
            self.type = self.structure(2)
            if len(paths(self.type)) <= MAX_SCALARS:
                break
        shared, own = Array(self.type, 3), Array(self.type, THREADS * OWN_COUNT)
        self.constants = Memory("constants", shared, self.random, in_rows=True)
        self.input = Memory("input", shared, self.random)
        self.output = Memory("output", own, self.random)
        self.group = Memory("group", own, self.random)
        self.local = Memory("local", own, self.random, is_private=True)
        self.raw_input, self.raw_output = (Memory(name, Array(Scalar("uint"), THREADS * OWN_BYTES // 4), self.random)
                                           for name in ("raw_input", "raw_output"))

    def structure(self, depth):
        fields = [self.field(depth) for _ in range(self.random.randint(1, 4))]
        self.structs.append(Struct(f"S{len(self.structs)}", fields))
        return self.structs[-1]

    def field(self, depth):
        choice, scalar = self.random.random(), Scalar(self.random.choice(list(SCALAR_SIZES)))
        if depth and choice < 0.3:
            return Array(self.field(depth - 1), self.random.choice([1, 2, 2, 3, 5]))
        if depth and choice < 0.45:
            return self.structure(depth - 1)
        vector = Vector(scalar, self.random.randint(2, 4))
        if choice < 0.55 and alignment(scalar) <= 4:
            return Matrix(vector, self.random.randint(2, 4), self.random.random() < 0.5)
        return self.random.choice([scalar, vector])

    def index(self, count):
        constant, lane = self.random.randrange(count), self.random.randrange(4)
        return self.random.choice([
            (f"{constant}", lambda id: constant),
            (f"{constant}", lambda id: constant),
            (f"(id + {constant}) % {count}u", lambda id: (id + constant) % count),
            (f"seed[{lane}] % {count}u", lambda id: self.seed[lane] % count),
            (f"min(seed[{lane}] ^ id, {count - 1}u)", lambda id: min(self.seed[lane] ^ id, count - 1))])

    def element(self, memory, text, index):
        if memory.is_private:
            return Place(f"{memory.name}[{text}]", self.type, memory, lambda id: (id * OWN_COUNT + index(id),))
        if memory in (self.output, self.group):
            return Place(f"{memory.name}[id * {OWN_COUNT} + {text}]", self.type, memory,
                         lambda id: (id * OWN_COUNT + index(id),))
        return Place(f"{memory.name}[{text}]", self.type, memory, lambda id: (index(id),))

    def part(self, place, field):
        if isinstance(place.type, Struct):
            text, index = f".f{field}", lambda id: field
        else:
            text, index = self.index(place.type.count)
            text = f"[{text}]"
        type = parts(place.type)[field]
        return Place(place.text + text, type, place.memory, lambda id: (*place.path_of(id), index(id)))

    @staticmethod
    def copy(target, source):
        def run(id):
            values = [source.memory.bytes[source.memory.span(source.path_of(id) + path)] for path in paths(source.type)]
            for path, value in zip(paths(source.type), values):
                target.memory.bytes[target.memory.span(target.path_of(id) + path)] = value
        return f"{target.text} = {source.text};\n", run

    def partial_copy(self):
        writable = [self.output, self.group, self.local]
        target = self.element(self.random.choice(writable), *self.index(OWN_COUNT))
        source = self.element(self.random.choice([self.constants, self.input, *writable]), *self.index(OWN_COUNT))
        while not isinstance(target.type, Scalar) and self.random.random() < 0.8:
            field = self.random.randrange(len(parts(target.type)))
            target, source = self.part(target, field), self.part(source, field)
        return self.copy(target, source)

    def address(self):
        """One that is a multiple of 4, and leaves room for four words in a thread's bytes."""
        (text, index), stride, offset = self.index(4), self.random.randrange(4, 52, 4), self.random.randrange(0, 32, 4)
        return self.random.choice([
            (f"({text}) * {stride} + {offset}", lambda id: index(id) * stride + offset),
            (f"(({text}) * {stride} | {offset})", lambda id: index(id) * stride | offset),
            (f"(({text}) * {stride} + 3 & ~7u)", lambda id: index(id) * stride + 3 & ~7),
            (f"(({text}) << 4 ^ {offset})", lambda id: index(id) << 4 ^ offset),
            (f"({192 + offset} - ({text}) * {stride})", lambda id: 192 + offset - index(id) * stride)])

    def raw_copy(self):
        source, count = self.random.choice([self.raw_input, self.raw_output]), self.random.randint(1, 4)
        (to_text, to), (from_text, start) = self.address(), self.address()
        lanes = [self.random.randrange(count) for _ in range(self.random.randint(1, 4))]

        def run(id):
            loaded = source.bytes[id * OWN_BYTES + start(id):]
            first = id * OWN_BYTES + to(id)
            self.raw_output.bytes[first:first + 4 * len(lanes)] = b"".join(loaded[4 * i:4 * i + 4] for i in lanes)
        store, load = ("" if n == 1 else n for n in (len(lanes), count))
        return (f"raw_output.Store{store}(id * {OWN_BYTES} + {to_text}, {source.name}.Load{load}(id * {OWN_BYTES} + "
                f"{from_text}).{''.join('xyzw'[lane] for lane in lanes)});\n", run)

    def statement(self):
        text, run = self.random.choice([self.partial_copy, self.partial_copy, self.raw_copy])()
        if self.random.random() < 0.8:
            return text, run
        test, value = self.index(2)
        return f"[branch] if ({test})\n{text}", lambda id: value(id) and run(id)

    def whole_copy(self, target, to, source, start):
        return self.copy(self.element(target, to, lambda id: to), self.element(source, start, lambda id: start))

    def statements(self):
        first = [self.whole_copy(memory, i, self.random.choice([self.constants, self.input]), i)
                 for memory in (self.local, self.group) for i in range(OWN_COUNT)]
        last = [self.whole_copy(self.output, i, memory, self.random.randrange(OWN_COUNT))
                for i, memory in enumerate([self.local, self.group]) if self.random.random() < 0.6]
        return first + [self.statement() for _ in range(12)] + last

    def script(self):
        stride = len(self.input.bytes) // self.input.type.count
        resources = "".join(
            f"[{slot}]\n{layout}\n{' '.join(words(memory.bytes))}\n\n" for slot, layout, memory in [
                ("cbv 1", f"format r32-uint\nsize (buffer, {len(self.constants.bytes) // 4})", self.constants),
                ("srv 0", f"stride {stride}\nsize (buffer, {self.input.type.count})", self.input),
                ("uav 0", f"stride {stride}\nsize (buffer, {self.output.type.count})", self.output),
                ("srv 1", f"format r32-typeless\nsize (raw_buffer, {THREADS * OWN_BYTES // 4})", self.raw_input),
                ("uav 1", f"format r32-typeless\nsize (raw_buffer, {THREADS * OWN_BYTES // 4})", self.raw_output)])
        statements = self.statements()
        for id in range(THREADS):
            for _, run in statements:
                run(id)
        name = self.type.name
        options = self.random.choice(["", "options: storage-buffers\n"])
        return (f"[require]\nshader model >= 5.0\nfloat64\n{options}\n{resources}[compute shader]\n"
                f"{''.join(map(definition, self.structs))}"
                f"uint4 seed;\ncbuffer Constants : register(b1) {{ {name} constants[3]; }}\n"
                f"StructuredBuffer<{name}> input : register(t0);\nRWStructuredBuffer<{name}> output : register(u0);\n"
                "ByteAddressBuffer raw_input : register(t1);\nRWByteAddressBuffer raw_output : register(u1);\n"
                f"groupshared {name} group[{THREADS * OWN_COUNT}];\n"
                f"[numthreads({THREADS}, 1, 1)]\nvoid main(uint id : SV_GroupIndex)\n{{\n{name} local[{OWN_COUNT}];\n"
                f"{''.join(text for text, _ in statements)}}}\n\n"
                f"[test]\nuniform 0 uint4 {' '.join(map(str, self.seed))}\ndispatch 1 1 1\n"
                f"probe uav 0 (0) u32[{', '.join(words(self.output.bytes))}]\n"
                f"probe uav 1 (0) u32[{', '.join(words(self.raw_output.bytes))}]\n")


run_random_scripts(lambda seed: Generator(seed).script(), 20)
