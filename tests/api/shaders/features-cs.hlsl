// dxc: -T cs_6_0 -Qstrip_reflect
// Needs 64-bit integers, doubles and wave operations.
RWByteAddressBuffer data : register(u0);

[numthreads(8, 1, 1)]
void main(uint id : SV_DispatchThreadID)
{
    uint value = data.Load(id * 4);
    uint high = (uint)((uint64_t)value * 0x123456789ull >> 32);

    data.Store(id * 4, WaveActiveSum(high) + asuint((float)(asdouble(value, high) * 0.1L)));
}
