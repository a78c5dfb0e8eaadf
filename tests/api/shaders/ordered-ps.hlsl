// dxc: -T ps_6_0 -Qstrip_reflect
RasterizerOrderedTexture2D<uint> counts : register(u1);

void main(float4 position : SV_Position)
{
    counts[uint2(position.xy)] = counts[uint2(position.xy)] + 1;
}
