// dxc: -T ds_6_0 -Qstrip_reflect
struct Vertex
{
    float4 position : SV_Position;
    float2 uv : TEXCOORD;
    nointerpolation uint2 ids : IDS;
};

struct Patch
{
    float edges[3] : SV_TessFactor;
    float inside : SV_InsideTessFactor;
    float shift : SHIFT;
};

[domain("tri")]
Vertex main(Patch patch, float3 at : SV_DomainLocation, const OutputPatch<Vertex, 3> points)
{
    Vertex output;

    output.position = points[0].position * at.x + points[1].position * at.y + points[2].position * at.z;
    output.uv = points[0].uv * at.x + points[1].uv * at.y + points[2].uv * at.z + patch.shift;
    output.ids = points[2].ids;
    return output;
}
