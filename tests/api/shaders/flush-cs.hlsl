// dxc: -T cs_6_2 -denorm ftz -Qstrip_reflect
RWBuffer<float> u;

[numthreads(8, 8, 1)]
void main(uint id : SV_GroupIndex)
{
    u[id] *= 2;
}
