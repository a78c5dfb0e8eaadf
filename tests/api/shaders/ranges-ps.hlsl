// dxc: -T ps_6_0 -Qstrip_reflect
// Register spaces and descriptor ranges.
cbuffer Constants : register(b0, space1) { uint which; };
SamplerState samplers[2] : register(s4, space2);
Texture2D<float4> textures[8] : register(t10, space3);
TextureCube<float4> unbounded[] : register(t0, space4);

float4 main(float3 uv : TEXCOORD) : SV_Target
{
    return textures[5].Sample(samplers[1], uv.xy) + unbounded[which].Sample(samplers[0], uv);
}
