"""Assembles the text of the d3d-asm target for shader models 1 to 3. The numbers are those of d3d9types.h."""
import re
import struct
from dataclasses import dataclass, field

OPCODES = {name: number for first, names in {
    0: "nop mov add sub mad mul rcp rsq dp3 dp4 min max slt sge exp log lit dst lrp frc m4x4 m4x3 m3x4 m3x3 m3x2 call "
       "callnz loop ret endloop label dcl pow crs sgn abs nrm sincos rep endrep if ifc else endif break breakc mova "
       "defb defi",
    64: "texcrd texkill texld texbem texbeml texreg2ar texreg2gb texm3x2pad texm3x2tex texm3x3pad texm3x3tex",
    76: "texm3x3spec texm3x3vspec expp logp cnd def texreg2rgb texdp3tex texm3x2depth texdp3 texm3x3 texdepth cmp bem "
        "dp2add dsx dsy texldd setp texldl breakp",
    0xfffd: "phase"}.items() for number, name in enumerate(names.split(), first)}
OPCODES.update(tex=66, texcoord=64, texldp=66 | 1 << 16, texldb=66 | 2 << 16)
WITHOUT_DESTINATION = "nop phase call callnz loop ret endloop label rep endrep if else endif break breakp".split()
COMPARISONS = ["", "gt", "eq", "ge", "lt", "ne", "le"]
USAGES = "position blendweight blendindices normal psize texcoord tangent binormal tessfactor positiont color fog " \
         "depth sample".split()
TEXTURE_TYPES = {"2d": 2, "cube": 3, "volume": 4}
REGISTERS = {"r": 0, "v": 1, "c": 2, "a": 3, "t": 3, "oD": 5, "oT": 6, "o": 6, "i": 7, "oC": 8, "s": 10, "b": 14,
             "l": 18, "p": 19}
SPECIAL = {"oPos": (4, 0), "oFog": (4, 1), "oPts": (4, 2), "oDepth": (9, 0), "aL": (15, 0), "vPos": (17, 0),
           "vFace": (17, 1)}
MODIFIERS = [("", ""), ("-", ""), ("", "bias"), ("-", "bias"), ("", "bx2"), ("-", "bx2"), ("1-", ""), ("", "x2"),
             ("-", "x2"), ("", "dz"), ("", "dw"), ("", "abs"), ("-", "abs"), ("!", "")]
RESULT_MODIFIERS = {"sat": 1 << 20, "pp": 2 << 20, "centroid": 4 << 20, "x2": 1 << 24, "x4": 2 << 24, "x8": 3 << 24,
                    "d2": 15 << 24, "d4": 14 << 24, "d8": 13 << 24}


@dataclass
class Operand:
    prefix: str
    kind: str
    index: int
    address: str
    suffix: str
    letters: str

    @property
    def mask(self):
        return ["xyzw".index(letter) for letter in self.letters or "xyzw"]

    @property
    def swizzle(self):
        return (self.mask + self.mask[-1:] * 3)[:4]


@dataclass
class Instruction:
    name: str
    suffixes: list
    coissued: bool
    predicate: Operand
    operands: list = field(default_factory=list)
    values: list = field(default_factory=list)


def parse_operand(text):
    match = re.fullmatch(r"(1-|-|!|)([A-Za-z]+)(\d*)(?:\[(.+)\])?(?:_(\w+))?(?:\.(\w+))?", text)
    prefix, kind, index, address, suffix, letters = match.groups("")
    return Operand(prefix, kind, int(index or 0), address, suffix, letters)


def parse(text):
    """Gives the profile and the instructions. Lines may also be parted by semicolons."""
    profile, *lines = [line.strip() for line in re.split("[;\n]", text) if line.strip()]
    instructions = []
    for line in lines:
        plus, predicate, opcode, rest = re.fullmatch(r"(\+?)(?:\((.+)\) )?(\w+) ?(.*)", line).groups()
        name, *suffixes = opcode.split("_")
        instruction = Instruction(name, suffixes, bool(plus), predicate and parse_operand(predicate))
        words = rest.split(", ") if rest else []
        count = 1 if name.startswith("def") else len(words)
        instruction.operands, instruction.values = [parse_operand(word) for word in words[:count]], words[count:]
        instructions.append(instruction)
    return profile, instructions


def register_tokens(operand, bits, major):
    kind, index = SPECIAL.get(operand.kind) or (REGISTERS[operand.kind], operand.index)
    if index >= 2048:
        kind, index = 10 + index // 2048, index % 2048
    token = 1 << 31 | (kind & 7) << 28 | kind >> 3 << 11 | index | bits | bool(operand.address) << 13
    return [token] + (source_tokens(parse_operand(operand.address), major) if operand.address and major > 1 else [])


def source_tokens(operand, major):
    swizzle = sum(component << 2 * i for i, component in enumerate(operand.swizzle))
    return register_tokens(operand, swizzle << 16 | MODIFIERS.index((operand.prefix, operand.suffix)) << 24, major)


def usage_token(suffixes):
    for suffix in suffixes:
        name, index = re.fullmatch(r"(.*?)(\d*)", suffix).groups()
        if name in USAGES:
            return 1 << 31 | USAGES.index(name) | int(index or 0) << 16
        if name in TEXTURE_TYPES:
            return 1 << 31 | TEXTURE_TYPES[name] << 27
    return 1 << 31


def value_token(name, text):
    if name == "def":
        return struct.unpack("<I", struct.pack("<f", float(text)))[0]
    return int(text) & 0xffffffff if name == "defi" else int(text == "true")


def instruction_tokens(instruction, major):
    name, sources = instruction.name, list(instruction.operands)
    comparison = next((COMPARISONS.index(suffix) for suffix in instruction.suffixes if suffix in COMPARISONS), 0)
    tokens = [usage_token(instruction.suffixes)] if name == "dcl" else []
    if name not in WITHOUT_DESTINATION:
        destination = sources.pop(0)
        bits = sum(RESULT_MODIFIERS.get(suffix, 0) for suffix in instruction.suffixes)
        tokens += register_tokens(destination, bits | sum(1 << 16 + i for i in destination.mask), major)
    for source in ([instruction.predicate] if instruction.predicate else []) + sources:
        tokens += source_tokens(source, major)
    tokens += [value_token(name, value) for value in instruction.values]
    opcode = OPCODES[name + "c" if comparison and name != "setp" else name]
    flags = bool(instruction.predicate) << 28 | instruction.coissued << 30
    return [opcode | comparison << 16 | flags | (len(tokens) << 24 if major > 1 else 0)] + tokens


def assemble(text):
    profile, instructions = parse(text)
    stage, major, minor = profile.split("_")
    minor = {"x": 1, "sw": 255}.get(minor) or int(minor)
    tokens = [(0xffff0000 if stage == "ps" else 0xfffe0000) | int(major) << 8 | minor]
    for instruction in instructions:
        tokens += instruction_tokens(instruction, int(major))
    return struct.pack(f"<{len(tokens) + 1}I", *tokens, 0xffff)
