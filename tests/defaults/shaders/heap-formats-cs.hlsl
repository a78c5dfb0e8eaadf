// dxc: -T cs_6_6
[numthreads(1, 1, 1)]
void main()
{
    RWTexture2D<uint> counts = ResourceDescriptorHeap[0];
    RWTexture2D<uint4> colours = ResourceDescriptorHeap[1];

    InterlockedAdd(counts[uint2(0, 0)], 1);
    colours[uint2(0, 0)] += 1;
}
