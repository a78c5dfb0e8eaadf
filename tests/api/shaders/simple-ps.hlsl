// dxc: -T ps_6_0 -Qstrip_reflect
// Two constant buffers, and one texture that is used with two samplers and without one.
cbuffer First : register(b0) { float4 first[2]; };
cbuffer Second : register(b1) { float4 second; };
SamplerState near : register(s0);
SamplerState far : register(s1);
Texture2D<float4> image : register(t0);

float4 main(float2 uv : TEXCOORD) : SV_Target
{
    return image.Sample(near, uv) * first[1] + image.Sample(far, uv) * second + image.Load(int3(uv, 0));
}
