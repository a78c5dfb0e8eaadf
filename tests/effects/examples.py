"""Effects and a texture shader, put together word by word. Run it to write the .fxo files beside it."""
import struct
from pathlib import Path

from d3dbc.assembler import assemble
from tpf.assembler import assemble as assemble_tpf

NONE = 0xffffffff
LITERAL, CONSTANT, INPUT, RESULT, TEMP = 1, 2, 3, 4, 7


def words(*values):
    return b"".join(value if isinstance(value, bytes) else struct.pack("<f" if isinstance(value, float) else "<I", value)
                    for value in values)


def padded(data):
    return data + bytes(-len(data) % 4)


def sized(data):
    return words(len(data), padded(data))


def container(**sections):
    """Its hash is zero."""
    start, offsets, body = 32 + 4 * len(sections), [], b""
    for tag, data in sections.items():
        offsets.append(start + len(body))
        body += tag.encode() + sized(data)
    return words(b"DXBC", bytes(16), 1, start + len(body), len(sections), *offsets, body)


class Pool:
    def __init__(self):
        self.data = bytes(4)

    def __call__(self, *values):
        offset = len(self.data)
        self.data += words(*values)
        return offset

    def text(self, text):
        return self(padded(text.encode() + b"\0"))

    def name(self, text):
        return self(sized(text.encode() + b"\0")) if text else 0


def comment(tag, data):
    return words(0xfffe | (len(data) // 4 + 1) << 16, tag, data)


def constant_table(name, register, count):
    return words(28, 0, 0, 1, 28, 0, 0, 48, 2 | register << 16, count, 0, 0, padded(name + b"\0"))


def stream(version, code, *literals):
    doubles = words(len(literals), struct.pack(f"<{len(literals)}d", *literals))
    return words(version, comment(b"CTAB", constant_table(b"tint", 1, 2)), comment(b"CLIT", doubles),
                 comment(b"FXLC", code), 0xffff)


# oc0.x = c1.y + the second literal
ADD = words(1, 0x204 << 20 | 1, 2, 0, CONSTANT, 5, 0, LITERAL, 1, 0, RESULT, 0)


def texture_shader():
    scale = words(1 << 31 | 0x205 << 20 | 2, 2, 0, LITERAL, 0, 0, INPUT, 0, 0, TEMP, 2)
    dot = words(0x500 << 20 | 4, 2, 0, TEMP, 0, 1, TEMP, 3, CONSTANT, 4, 0, RESULT, 3)
    return stream(0x54580100, words(2, scale, dot), 0.25)


def finish_2(pool, parameters, techniques=(), objects=(), assignments=()):
    return words(0xfeff0901, sized(pool.data), len(parameters), len(techniques), 1, 4, *parameters, *techniques,
                 len(objects), len(assignments), *objects, *assignments)


def effect_2():
    pool = Pool()

    def head(base, kind, name="", semantic="", elements=0):
        return words(base, kind, pool.name(name), pool.name(semantic), elements)

    integer = pool(head(2, 0), 1, 1)
    label = words(pool(head(4, 4, "label")), pool(1))
    light = pool(head(0, 5, "light"), 2, head(1, 0, "on"), 1, 1, head(2, 2, "grid"), 2, 1)
    sampler_states = words(2, 164, 0, pool(head(5, 4)), pool(0), 169, 0, integer, pool(2))
    parameters = [words(pool(head(3, 1, "tint", "COLOR", 2), 2, 1), pool(1.0, 2.0, 3.0, 4.0), 1, 1, label),
                  words(light, pool(1, 7, NONE), 0, 0),
                  words(pool(head(7, 4, "picture")), pool(2), 0, 0),
                  words(pool(head(10, 4, "smooth")), pool(sampler_states), 0, 0)]
    states = [words(1, 0, integer, pool(2)), words(147, 0, pool(head(15, 4)), pool(3)), words(0, 0, integer, pool(0))]
    technique = words(pool.name("main"), 0, 1, pool.name("first"), 0, len(states), *states)
    expression = stream(0x46580200, ADD, 0, 1.5)
    shader = assemble("ps_2_0; mov oC0, c0")
    shader = shader[:4] + comment(b"PRES", expression) + shader[4:]
    return finish_2(pool, parameters, [technique], [words(1, sized(b'a "b"\x1b\0'))],
                    [words(NONE, 3, 0, 0, 1, sized(b"picture\0")), words(0, 0, NONE, 1, 0, sized(shader)),
                     words(0, 0, NONE, 2, 0, sized(expression))])


def finish_4(version, pool, *records, buffers=0, objects=0, techniques=0):
    header = words(version, buffers, 0, objects, 0, 0, 0, techniques, len(pool.data), *[0] * 10)
    if version == 0xfeff2001:
        return words(header, 1, 0, 0, 0, 0, pool.data, *records)
    return container(FX10=words(header, pool.data, *records))


def effect_4(version):
    pool, is_5 = Pool(), version == 0xfeff2001

    def new_type(name, kind, *details, elements=0):
        return pool(pool.text(name), kind, elements, 0, 0, 0, *details)

    pair = new_type("float2", 1, 2 | 1 << 3 | 1 << 8 | 2 << 11)
    light = new_type("Light", 3, 1, pool.text("range"), 0, 0, pair, *[0, 0] * is_5, elements=2)
    label = words(1, pool.text("label"), new_type("String", 2, 1), pool.text("Tint"))
    buffer = words(pool.text("frame"), 48, 0, 2, 3, 0,
                   pool.text("tint"), pair, pool.text("COLOR"), 8, pool(0.5, 2.0), 4, label,
                   pool.text("lights"), light, 0, 16, pool(1.0, 2.0, 3.0, 4.0), 0, 0)
    picture = words(pool.text("picture"), new_type("Texture2D", 2, 12), 0, NONE, 0)
    sampler = words(pool.text("smooth"), new_type("SamplerState", 2, 21, elements=2), 0, NONE,
                    1, 46, 0, 1, pool(1, 3, 3), 1, 55, 0, 2, pool.text("picture"), 0)
    code = pool(sized(assemble_tpf("ps_4_0\nret")))
    expression = container(CTAB=constant_table(b"tint", 1, 1), CLI4=words(2, 0.0, 1.5), FXLC=ADD)
    states = [words(7, 0, 8, pool(code, *[0] * 8)) if is_5 else words(7, 0, 7, pool(code, 0)),
              words(6, 0, 3, pool(pool.text("shaders"), 2)), words(8, 0, 1, pool(1, 2, 0)),
              words(9, 0, 6, pool(sized(expression)))]
    technique = words(pool.text("main"), 1, 0, pool.text("first"), len(states), 0, *states)
    group = words(pool.text("all"), 1, 0) if is_5 else b""
    return finish_4(version, pool, buffer, picture, sampler, group, technique, buffers=1, objects=2, techniques=1)


EXAMPLES = {"fx_2_0": effect_2(), "fx_4_0": effect_4(0xfeff1001), "fx_5_0": effect_4(0xfeff2001),
            "tx_1_0": texture_shader()}

if __name__ == "__main__":
    for profile, example in EXAMPLES.items():
        (Path(__file__).parent / f"{profile}.fxo").write_bytes(example)
