// dxc: -T vs_6_0 -Qstrip_reflect
float4 k;

float4 main(float4 p : POSITION) : SV_Position
{
    precise float z = mad(p.x, k.x, k.y);

    return float4(p.xy, z, 1);
}
