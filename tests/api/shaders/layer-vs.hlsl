// dxc: -T vs_6_0 -Qstrip_reflect
float4 main(float4 position : POSITION, uint id : ID, out uint layer : SV_RenderTargetArrayIndex) : SV_Position
{
    layer = id;
    return position;
}
