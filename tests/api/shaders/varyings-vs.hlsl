// dxc: -T vs_6_0 -Qstrip_reflect
// "extra" is declared after "normal", but shares the register before it with "uv".
struct Output
{
    float4 position : SV_Position;
    float2 uv : TEXCOORD0;
    float3 normal : NORMAL;
    float2 extra : TEXCOORD1;
    nointerpolation uint id : ID;
};

Output main(float4 position : POSITION, float3 normal : NORMAL, int2 unused : UNUSED3, float4 uv : TEXCOORD2,
        uint vertex : SV_VertexID, uint instance : SV_InstanceID)
{
    Output output;

    output.position = position;
    output.uv = uv.xy;
    output.normal = normal;
    output.extra = uv.yw;
    output.id = vertex + instance * 100;
    return output;
}
