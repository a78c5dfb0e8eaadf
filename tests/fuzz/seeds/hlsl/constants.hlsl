//ps_5_0
static const float f = 0.75;
static const int i = -5;
static const uint u = 0x1234u;
static const double d = 2.5L;

float4 main(float4 p : P) : SV_Target
{
    float a[firstbithigh(u) - countbits(u)] = {rsqrt(f), sqrt(f), exp2(f), log2(f), sin(f), ceil(f), trunc(f)};
    uint b = f32tof16(f) + mad(i, i, 3) + min(i, 2) + max(u, 4u) + (i >= 2) + (u >= 3u) + (i >> 1) + (u >> 2);
    double c = fma(d, d, d) / d * d + min(d, 1.0L) + (d < 2.0L) + asdouble(u, u);

    return a[p.x] + f16tof32(b) + reversebits(u) + firstbitlow(u) + i / 2 + i % 3 + degrees(f) + c + (f ? 1 : 2);
}
