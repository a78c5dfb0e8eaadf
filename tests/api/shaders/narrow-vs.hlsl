// dxc: -T vs_6_2 -enable-16bit-types -Qstrip_reflect
float4 main(float16_t a : A, uint16_t b : B, int16_t c : C) : SV_Position
{
    return float4(a, b, c, 1);
}
