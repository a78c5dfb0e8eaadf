// dxc: -T ps_6_0 -Qstrip_reflect
cbuffer Pushed : register(b0) { uint2 hole; };

float4 main(float4 position : SV_Position, float2 uv : TEXCOORD, nointerpolation uint2 ids : IDS) : SV_Target
{
    if (all(uint2(position.xy) == hole))
        discard;
    return float4(uv, ids.x + ids.y * 10, GetRenderTargetSampleCount());
}
