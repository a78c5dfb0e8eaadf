// dxc: -T cs_6_6 -Qstrip_reflect
RWBuffer<float> u;
groupshared uint64_t total;

[numthreads(8, 8, 1)]
void main(uint id : SV_GroupIndex)
{
    uint64_t old;

    InterlockedAdd(total, id, old);
    u[id] = (uint)old;
}
