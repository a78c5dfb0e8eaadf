// dxc: -T cs_6_6
struct Light { float4 colour; };
ConstantBuffer<Light> lights[4] : register(b4), sun : register(b9);
RWBuffer<float> results : register(u0);

[numthreads(4, 1, 1)] void main(uint id : SV_GroupIndex)
{
    ConstantBuffer<Light> light = sun;
    for (uint i = 0; i < id; ++i)
    {
        results[i] += light.colour.x;
        light = lights[i];
    }
}
