// dxc: -T ps_6_0 -Qstrip_reflect
// Its inputs are not where legacy-vs puts them, and one is not there at all.
float4 main(float2 absent : ABSENT, float2 uv : TEXCOORD, float4 specular : COLOR1) : SV_Target
{
    return float4(uv, absent.y, specular.w);
}
