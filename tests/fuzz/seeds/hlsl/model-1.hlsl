//ps_1_1
sampler2D flat;
float4 tint;

float4 main(float2 uv : TEXCOORD0, float4 colour : COLOR) : COLOR
{
    return saturate(tex2D(flat, uv).bgra * colour + dot(tint.rgb, 0.25));
}
