// dxc: -T ps_6_0 -Qstrip_reflect
// A range that only constants index.
Texture2D<float4> textures[3] : register(t4, space0);

float4 main(float4 position : SV_Position) : SV_Target
{
    return textures[0][uint2(position.xy)] + textures[2][uint2(position.yx)];
}
