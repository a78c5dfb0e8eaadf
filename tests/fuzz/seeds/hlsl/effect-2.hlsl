//fx_2_0
shared float4 tint : COLOR < string label = "Tint"; int steps = 3; > = {0.5, 1, 2, 4};
row_major float2x3 grid = {1, 2, 3, 4, 5, 6};
struct Light { bool on; int2 size; } lights[2] = {true, 1, 2, false, 3, 4};
texture2D picture;
sampler smooth = sampler_state { Texture = <picture>; MagFilter = Linear; AddressU = 3; };
float4 shade(float2 uv : TEXCOORD, uniform float scale) : COLOR { return tex2D(smooth, uv) * scale; }
PixelShader shaders[2] = {compile ps_2_0 shade(2), compile ps_3_0 shade(tint.x)};
int choice;
technique10 dropped { pass { } }
technique first < float version = 1.5; >
{
    pass one { FillMode = WireFrame; PointSize = 2.5; TextureFactor = float4(1, 0, 0, 1); PixelShader = <shaders[1]>; }
    pass two { PointSize = (tint.y * 3); PixelShader = (shaders[choice]); VertexShader = NULL; }
}
