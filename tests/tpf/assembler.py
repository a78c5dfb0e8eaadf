"""Assembles the text of the d3d-asm target, signatures included, into an unsigned container.

Opcode numbers come from the library's table. Every other number is taken from Microsoft's specification."""
import re
import struct
from collections import namedtuple

from harness import TESTS

Opcode = namedtuple("Opcode", "number destinations sources")
OPCODES = {name: Opcode(int(number), *operands) for number, name, *operands in re.findall(
    r'OP\((\d+), +\w+, +"(\w+)", +"(\w*)", +"(\w*)"', (TESTS.parent / "libs/vkd3d-shader/dxbc/tpf_opcodes.def").read_text())}


def numbered(names, first=0):
    return {name: number for number, name in enumerate(names.split(), first) if name != "-"}


REGISTERS = numbered("""r v o x - - s t cb icb l vPrim oDepth null rasterizer oMask m fb ft fp - - vOutputControlPointID
    vForkInstanceID vJoinInstanceID vicp vocp vpc vDomain this u g vThreadID vThreadGroupID vThreadIDInGroup vCoverage
    vThreadIDInGroupFlattened vGSInstanceID oDepthGE oDepthLE vCycleCounter oStencilRef vInnerCoverage""")
DIMENSIONS = numbered("""buffer texture1d texture2d texture2dms texture3d texturecube texture1darray texture2darray
    texture2dmsarray texturecubearray raw_buffer structured_buffer""", 1)
RETURN_TYPES = numbered("unorm snorm sint uint float mixed double", 1)
NAMES = numbered("""position clip_distance cull_distance rendertarget_array_index viewport_array_index vertex_id
    primitive_id instance_id is_front_face sampleIndex finalQuadUeq0EdgeTessFactor finalQuadVeq0EdgeTessFactor
    finalQuadUeq1EdgeTessFactor finalQuadVeq1EdgeTessFactor finalQuadUInsideTessFactor finalQuadVInsideTessFactor
    finalTriUeq0EdgeTessFactor finalTriVeq0EdgeTessFactor finalTriWeq0EdgeTessFactor finalTriInsideTessFactor""", 1)
SYSVALS = {**numbered("NONE POS CLIPDST CULLDST RTINDEX VPINDEX VERTID PRIMID INSTID FFACE SAMPLE QUADEDGE QUADINT "
                      "TRIEDGE TRIINT LINEDET LINEDEN"), **numbered("TARGET DEPTH COVERAGE DEPTHGE DEPTHLE STENCILREF", 64)}
# The words that set bits of the opcode token, from bit 11 up.
KEYWORDS = {
    **numbered("point line triangle - - lineadj triangleadj", 1), **numbered("pointlist - linestrip - trianglestrip", 1),
    **numbered("domain_isoline domain_tri domain_quad", 1), **numbered("immediateIndexed dynamicIndexed"),
    **numbered("partitioning_integer partitioning_pow2 partitioning_fractional_odd partitioning_fractional_even", 1),
    **numbered("output_point output_line output_triangle_cw output_triangle_ccw", 1),
    **numbered("mode_default mode_comparison"), "refactoringAllowed": 1, "enableDoublePrecisionFloatOps": 2,
    "forceEarlyDepthStencil": 4,
}
INTERPOLATIONS = {"linear noperspective centroid": 5, "linear noperspective": 4, "linear centroid": 3,
                  "linear sample": 6, "linear": 2, "constant": 1}
SUFFIXES = {"sat": 1 << 13, "nz": 1 << 18, "z": 0, "rcpFloat": 1 << 11, "t": 1 << 11, "g": 1 << 12, "ugroup": 1 << 13,
            "uglobal": 1 << 14, "glc": 1 << 16, "rov": 1 << 17, "opc": 1 << 23, "aoffimmi": 0, "indexable": 0}
EXTENDED = 1 << 31


def float_bits(value):
    return struct.unpack("<I", struct.pack("<f", value))[0]


def parse_word(text):
    return float_bits(float(text)) if "." in text else int(text, 0) & 0xffffffff


def split(text):
    """At the commas that are outside all brackets."""
    return [part.strip() for part in re.findall(r"(?:\([^)]*\)|[^,])+", text)]


def mask_of(letters):
    return sum(1 << "xyzw".index(letter) for letter in letters)


def encode_register(text, is_destination):
    name, number, brackets, letters = re.fullmatch(r"([A-Za-z]+)(\d*)(\[.*\])?(?:\.([xyzw]+))?", text).groups("")
    indices = [number] * bool(number) + re.findall(r"\[((?:[^][]|\[[^]]*\])*)\]", brackets.replace(":", "]["))
    token, words = REGISTERS[name] << 12 | len(indices) << 20, []
    if letters and is_destination:
        token |= 2 | mask_of(letters) << 4
    elif letters:
        token |= 2 | (2 if len(letters) == 1 else 1) << 2 | sum("xyzw".index(c) << 4 + 2 * i for i, c in enumerate(letters))
    for place, index in enumerate(indices):
        relative, _, offset = index.replace("*", "-1").rpartition(" + ")
        words.append(parse_word(offset))
        if relative:
            token |= 3 << 22 + 3 * place
            words += encode_operand(relative, False)
    return [token, *words]


def encode_operand(text, is_destination):
    negate, bar, text, note = re.fullmatch(r"(-?)(\|?)(.*?)\|?(?: \{(\w+)\})?", text).groups()
    if text.startswith("l("):
        values = [parse_word(value) for value in split(text[2:-1])]
        words = [4 << 12 | (1 if len(values) == 1 else 2), *values]
    elif text.startswith("d("):
        words = [5 << 12 | 2, *struct.unpack("<4I", struct.pack("<2d", *(float(v[:-1]) for v in split(text[2:-1]))))]
    else:
        words = encode_register(text, is_destination)
    extension = bool(negate) << 6 | bool(bar) << 7 | {None: 0, "min16f": 1 << 14, "nonuniform": 1 << 17}[note]
    return [words[0] | EXTENDED, extension | 1, *words[1:]] if extension else words


def encode_types(text):
    return sum(RETURN_TYPES[name] << 4 * i for i, name in enumerate(text.split(",")))


def encode_mnemonic(text):
    """Gives the name, the opcode token, and the extended tokens."""
    groups, name, token, extensions = re.findall(r"\(([^)]*)\)", text), text.split("(")[0], 0, []
    while name not in OPCODES:
        name, suffix = name.rsplit("_", 1)
        if suffix == "uint":
            token |= 2 << 11 if name == "resinfo" else 1 << 11
        else:
            token |= DIMENSIONS[suffix] << 11 if suffix in DIMENSIONS else SUFFIXES[suffix]
    for group in groups:
        first, *rest = group.split(",")
        if name == "dcl_resource":
            token |= int(first) << 16
        elif first in DIMENSIONS:
            extensions.append(2 | DIMENSIONS[first] << 6 | sum(int(part.split("=")[1]) << 11 for part in rest))
        elif first in RETURN_TYPES:
            extensions.append(3 | encode_types(group) << 6)
        else:
            extensions.append(1 | sum((int(offset) & 15) << 9 + 4 * i for i, offset in enumerate([first, *rest])))
    return name, token | OPCODES[name].number, extensions


def encode_declaration(name, text, has_ranges):
    """Gives bits for the opcode token, and the words after it."""
    token, operand, words = 0, [], []
    if name.endswith("control_point_count"):
        return int(text) << 11, []
    if name == "dcl_indexableTemp":
        return 0, [int(number) for number in re.findall(r"\d+", text)]
    if match := re.match(r"\((.*?)\) (.*)", text):
        words, text = [encode_types(match[1])], match[2]
    if match := re.match(f"({'|'.join(INTERPOLATIONS)}) (.*)", text):
        token, text = INTERPOLATIONS[match[1]] << 11, match[2]
    if name == "dcl_constantbuffer" and has_ranges:
        text = re.sub(r"\[(\d+)\],", r", \1,", text)
    for part in re.split(r", | \| | ", text):
        if part in KEYWORDS:
            token |= KEYWORDS[part] << 11
        elif OPCODES[name].destinations and not operand:
            operand = encode_operand(part, True)
        else:
            words.append(NAMES.get(part) or int(part.removeprefix("space=")))
    return token, operand + words


def encode_instruction(line, has_ranges):
    if line.startswith("dcl_immediateConstantBuffer"):
        words = [parse_word(word) for word in re.findall(r"[-\d][\w.+-]*", line)]
        return [53 | 3 << 11, len(words) + 2, *words]
    if line.startswith("words "):
        return [int(word, 0) for word in line.split()[1:]]
    mnemonic, precise, rest = re.fullmatch(r"((?:\([^)]*\)|\S)+)( \[precise\S*\])? ?(.*)", line).groups("")
    name, token, extensions = encode_mnemonic(mnemonic)
    if precise:
        token |= (mask_of(precise[10:-2]) or 15) << 19
    if name.startswith("dcl_"):
        bits, words = encode_declaration(name, rest, has_ranges)
        token |= bits
    else:
        first_source = len(OPCODES[name].destinations)
        words = [word for i, part in enumerate(split(rest)) for word in encode_operand(part, i < first_source)]
    tokens = [token | (1 + len(extensions) + len(words)) << 24, *extensions]
    return [word | EXTENDED for word in tokens[:-1]] + tokens[-1:] + words


def encode_signature(lines, is_output):
    elements, names = b"", b""
    for line in lines:
        semantic, register, kind, sysval, _, stream = (line[7:].split(", ") + ["NONE", "NONE", "m0"][line.count(",") - 2:])
        name, index, letters = re.fullmatch(r"(\D+?)(\d*)(?:\.(\w+))?", semantic).groups("")
        number, used = re.fullmatch(r"\D+?(\d*)(?:\.(\w+))?", register).groups("")
        used = mask_of(used) if number else 1
        elements += struct.pack("<6I2BHI", int(stream[1:]), 8 + 32 * len(lines) + len(names), int(index or 0),
                                SYSVALS[sysval], ["uint", "int", "float"].index(kind) + 1, int(number or 0xffffffff),
                                mask_of(letters or "x"), ~used & 15 if is_output else used, 0, 0)
        names += name.encode() + b"\0"
    return struct.pack("<2I", len(lines), 8) + elements + names + b"\0" * (-len(names) % 4)


def source_lines(text):
    text = re.sub(r"\{\n(.*?)\n\s*\}\n", lambda match: match[1].replace("\n", " ") + "\n", text, flags=re.S)
    return [line.strip() for line in text.split("\n") if line.strip()]


def assemble(text):
    """Beyond the target's syntax, a line "words ..." gives tokens as numbers."""
    profile, *lines = source_lines(text)
    stage, major, minor = profile.split("_")
    signatures, words, heading = {".input": [], ".output": [], ".patch_constant": []}, [], None
    for line in lines:
        if line.startswith(".param"):
            signatures[heading].append(line)
        elif line.startswith("."):
            heading = line
        else:
            words += encode_instruction(line, profile.endswith("5_1"))
    words = ["pvghdc".index(stage[0]) << 16 | int(major) << 4 | int(minor), len(words) + 2, *words]
    sections = [(b"ISG1", encode_signature(signatures[".input"], False)),
                (b"OSG1", encode_signature(signatures[".output"], True)),
                (b"PSG1", encode_signature(signatures[".patch_constant"], stage == "hs")),
                (b"SHEX", struct.pack(f"<{len(words)}I", *words))]
    offsets, body = [], b""
    for tag, data in sections:
        offsets.append(48 + len(body))
        body += tag + struct.pack("<I", len(data)) + data
    return b"DXBC" + bytes(16) + struct.pack("<7I", 1, 48 + len(body), 4, *offsets) + body
