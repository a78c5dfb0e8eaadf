// dxc: -T cs_6_0 -Qstrip_reflect
// One resource of each kind and use. No two share a register number.
cbuffer Constants : register(b1) { float4 scale[3]; };
SamplerState plain : register(s2);
SamplerComparisonState comparing : register(s3);
Texture2D<float4> colour : register(t4);
Texture2DArray<float> depth : register(t5);
Buffer<int4> typed : register(t6);
StructuredBuffer<float2> structured : register(t7);
ByteAddressBuffer raw : register(t8);
RWTexture2D<unorm float4> written : register(u9);
RWTexture3D<uint> atomic : register(u10);
RWBuffer<float> read : register(u11);
RWStructuredBuffer<uint> counted : register(u12);
RWByteAddressBuffer raw_written : register(u13);

[numthreads(4, 2, 1)]
void main(uint3 id : SV_DispatchThreadID)
{
    float4 value = colour.SampleLevel(plain, scale[0].xy, 0) + colour.SampleLevel(plain, scale[1].xy, 1);

    value.x += depth.SampleCmpLevelZero(comparing, scale[2].xyz, scale[2].w);
    value += colour.Load(id) + typed[id.x];
    value.xy += structured[id.x] + read[id.x];
    written[id.xy] = value;
    InterlockedAdd(atomic[id], 1);
    counted[counted.IncrementCounter()] = id.x;
    raw_written.Store(id.x * 4, raw.Load(id.y * 4));
}
