// dxc: -T cs_6_0
RWTexture2D<float4> colour;

[numthreads(8, 8, 1)]
void main(uint2 id : SV_DispatchThreadID) { colour[id] *= 0.5; }
