// -T cs_6_6
// Two products of AGS's wave matrices, of halves and of 8-bit floats, with a transposition between them.
RWByteAddressBuffer magic : register(u0, space2147420894);
RWByteAddressBuffer u : register(u1);

uint call(uint opcode, uint phase, uint data, uint x, uint y)
{
    uint result;

    magic.InterlockedCompareExchange(0x50000000 | phase << 24 | data << 8 | opcode, x, y, result);
    return result;
}

uint multiply(uint kind, uint x)
{
    call(0x28, 0, 0x100, x, 0);
    call(0x28, 0, 0x200, x, 0);
    call(0x28, 1, kind, 0, 0);
    return call(0x28, 2, 0x13, 0, 0);
}

uint to_left_factor(uint x)
{
    call(0x32, 0, 0, x, 0);
    call(0x32, 1, 0x26, 0x0a, 0);
    return call(0x32, 2, 0, 0, 0);
}

[numthreads(64, 1, 1)]
[WaveSize(32)]
void main(uint id : SV_GroupIndex)
{
    u.Store(id * 4, multiply(7, to_left_factor(multiply(5, u.Load(id * 4)))));
}
