// dxc: -T cs_6_2 -enable-16bit-types -Qstrip_reflect
RWBuffer<float> u;
groupshared half tile[16384];

[numthreads(8, 8, 1)]
void main(uint id : SV_GroupIndex)
{
    tile[id * 256] = (half)u[id];
    GroupMemoryBarrierWithGroupSync();
    u[id] = tile[(uint)u[0]];
}
