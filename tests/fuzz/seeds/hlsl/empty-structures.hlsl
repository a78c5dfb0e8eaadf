//ps_5_0
struct None {};
struct Some { None before; float value; None after[2]; };
cbuffer Settings { None nothing; Some some; Some many[2]; };
StructuredBuffer<Some> stored;
static const Some table[2] = {1, 2};
static const None blank[2];

None pass_on(None x, out None y) { y = x; return x; }

Some main(Some given : PRESENT, None absent : ABSENT, nointerpolation uint i : INDEX) : SV_Target
{
    None local[3];

    given.before = pass_on(blank[i], local[i]);
    given.after[i] = i ? nothing : absent;
    given.value += some.value + many[i].value + stored[i].value + table[i].value;
    return given;
}
