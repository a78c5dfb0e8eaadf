// dxc: -T ps_6_0 -Qstrip_reflect
void main(out float4 first : SV_Target0, out float4 second : SV_Target1)
{
    first = float4(0.2, 0.4, 0.6, 0.8);
    second = float4(1, 2, 3, 4) / 8;
}
