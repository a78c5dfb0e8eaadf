// dxc: -T cs_6_0 -Qstrip_reflect
// Reads through each kind of root parameter, and writes a buffer and an appended list.
cbuffer Pushed : register(b0) { uint multiplier; uint limit; };
cbuffer Root : register(b1) { uint4 addends[2]; };
Texture2D<float4> image : register(t0);
StructuredBuffer<uint2> pairs : register(t1, space1);
SamplerState nearest : register(s0);
RWByteAddressBuffer results : register(u0);
RWStructuredBuffer<uint> multiples : register(u1);

[numthreads(8, 1, 1)]
void main(uint id : SV_DispatchThreadID)
{
    uint value = pairs[id].x * multiplier + pairs[id].y + addends[id & 1].z;
    uint steps = 0;

    for (uint n = id + 1; n != 1 && steps < limit; ++steps)
        n = n & 1 ? 3 * n + 1 : n / 2;

    float2 at = (float2(id % 4, id / 4) + 0.5) / 4;

    results.Store3(id * 12, uint3(value, steps, image.SampleLevel(nearest, at, 0).y));
    if (id % 3 == 0)
        multiples[multiples.IncrementCounter()] = 1u << id;
}
