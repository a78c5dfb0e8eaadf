// dxc: -T ps_6_0 -Zi -Qembed_debug
#include "foam.hlsli"

cbuffer Frame : register(b0) { float3 sun; float step_size; uint step_count; };
Texture2D<float> heights : register(t7, space2);
Texture2D<float4> layers[4] : register(t0, space1);
RWStructuredBuffer<uint> hits : register(u1);
SamplerState clamped : register(s0);

float march(float3 ray)
{
    for (uint i = 0; i < step_count; ++i)
    {
        ray += sun * step_size;
        if (ray.y > 8)
            break;
        if (ray.y < heights.SampleLevel(clamped, ray.xz, 0))
            return ray.y;
    }
    return WaveActiveMax(ray.y);
}

float4 main(float4 position : SV_Position, float3 ray : TEXCOORD0, nointerpolation uint layer : LAYER) : SV_Target
{
    float height = march(ray);

    hits[hits.IncrementCounter()] = layer;
    return layers[NonUniformResourceIndex(layer)].Load(int3(position.xy, 0)) + foam(height);
}
