//ps_3_0
sampler2D flat : register(s2);
bool mirrors : register(b1);
int count : register(i0);
float4 weights[3] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};

float4 main(float4 uv : TEXCOORD1, float face : VFACE, out float depth : DEPTH) : COLOR
{
    float4 sum = tex2Dproj(flat, uv) + tex2Dgrad(flat, uv.xy, ddx(uv.zw), ddy(uv.zw));

    for (int i = 0; i < count; ++i)
    {
        if (sum.x > 4)
            break;
        sum += tex2Dlod(flat, mirrors ? -sum : sum) * weights[i % 3];
    }
    clip(sum.w);
    depth = sin(sum.z) * face;
    return sum;
}
