// dxc: -T cs_6_0 -Qstrip_reflect
RWBuffer<float> floats : register(u0);
RWBuffer<int> integers : register(u1);

[numthreads(1, 1, 1)]
void main()
{
    uint count;

    floats.GetDimensions(count);
    floats[1] = floats[2] + count;
    InterlockedMin(integers[3], -7);
}
