//ps_4_01
sampler flat : register(s1), many[2];
sampler3D volume;
samplerCUBE cube;
sampler1D ramp = sampler_state { Filter = LINEAR; };
float4 tint : register(c2) < string name = "tint"; > = 1;

float4 main(float4 p : TEXCOORD, float2 at : VPOS, float face : VFACE, out float depth : DEPTH) : COLOR
{
    depth = tex1D(ramp, face).x + tex2Dbias(many[1], p).y;
    return tex2D(flat, at, p.xy, p.zw) + tex2Dlod(flat, p) + tex2Dproj(many[0], p) + tex3D(volume, p.xyz)
            + texCUBE(cube, p.xyz) * tint + tex2Dgrad(flat, at, at, at);
}

technique t { pass p { } }
