RWStructuredBuffer<uint> counts[8] : register(u0);

[numthreads(8, 1, 1)]
void main(uint id : SV_GroupIndex)
{
    InterlockedAdd(counts[NonUniformResourceIndex(id)][0], 1);
}
