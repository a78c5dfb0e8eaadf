// dxc: -T ps_6_0 -Qstrip_reflect
float4 main(float4 position : SV_Position, float4 specular : COLOR1, float4 uv : TEXCOORD) : SV_Target
{
    return uv;
}
