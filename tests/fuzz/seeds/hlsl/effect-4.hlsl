//fx_4_0
cbuffer frame : register(b3) { float2 pair : packoffset(c1.z) = {0.5, 2}; int choice : packoffset(c0); };
shared cbuffer pooled { float4 common; };
cbuffer nothing { };
Texture2D picture < string file = "a.dds"; >;
SamplerState smooth { Filter = MIN_MAG_MIP_LINEAR; AddressU = Clamp; MaxLOD = pair.y + 1; };
BlendState blend { BlendEnable[1] = true; SrcBlend = Src_Alpha; };
float4 shade(uniform float scale) : SV_Target { return pair.x * scale; }
PixelShader shaders[2] = {CompileShader(ps_4_0, shade(3)), NULL};
technique dropped { pass { } }
technique10 first
{
    pass one { SetPixelShader(shaders[choice]); SetBlendState(blend, float4(1, 2, 3, 4), 0xff); SetVertexShader(NULL); }
}
