// dxc: -T cs_6_6 -Od -Qstrip_reflect
RWBuffer<uint> buffers[4] : register(u0);
groupshared uint shared_words[8];

[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex)
{
    RWBuffer<uint> chosen = buffers[0];
    if (i > 1)
        chosen = buffers[i];
    for (uint j = 0; j < i; ++j)
        chosen = buffers[j];
    chosen[i] = dot4add_u8packed(i, shared_words[i], 1) + dot4add_i8packed(i, 5, -1) + QuadReadLaneAt(i, i & 3);
}
