// dxc: -T ps_6_0 -Qstrip_reflect
// Two render targets, depth, a discard and the sample count.
void main(float4 position : SV_Position, float2 uv : TEXCOORD0, out float4 first : SV_Target0,
        out float4 second : SV_Target1, out float depth : SV_Depth)
{
    if (uv.x < 0)
        discard;
    first = position;
    second = GetRenderTargetSampleCount();
    depth = uv.y;
}
