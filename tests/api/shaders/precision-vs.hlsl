// dxc: -T vs_6_0 -Qstrip_reflect
float4 main(min16float a : A, min16uint b : B, min16int c : C) : SV_Position
{
    return float4(a, b, c, 1);
}
