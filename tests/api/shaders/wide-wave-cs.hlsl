// dxc: -T cs_6_0 -Qstrip_reflect
RWBuffer<float> u;

[numthreads(8, 8, 1)]
void main(uint id : SV_GroupIndex)
{
    u[id] = (uint)WaveActiveSum((uint64_t)id);
}
