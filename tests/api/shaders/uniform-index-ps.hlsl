// dxc: -T ps_6_0 -Qstrip_reflect
Texture2D<float4> layers[8] : register(t0, space1);
uint layer;

float4 main(float4 p : SV_Position) : SV_Target
{
    return layers[layer][p.xy];
}
