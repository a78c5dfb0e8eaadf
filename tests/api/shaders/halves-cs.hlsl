// dxc: -T cs_6_2 -enable-16bit-types -Qstrip_reflect
RWStructuredBuffer<half> h;
RWStructuredBuffer<double> d;

[numthreads(1, 1, 1)]
void main()
{
    h[0] = h[1] * h[2];
    d[0] = d[1] * d[2];
}
