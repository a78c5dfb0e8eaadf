// dxc: -T ps_6_0 -Qstrip_reflect
Texture2D<float4> layers[8] : register(t0, space1);

float4 main(nointerpolation uint layer : LAYER, float4 p : SV_Position) : SV_Target
{
    return layers[layer][p.xy];
}
