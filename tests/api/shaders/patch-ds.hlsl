// dxc: -T ds_6_0 -Qstrip_reflect
struct Point
{
    float4 position : POSITION;
    float2 uv : TEXCOORD;
};

struct Patch
{
    float edges[3] : SV_TessFactor;
    float inside : SV_InsideTessFactor;
    float4 offset : OFFSET;
};

[domain("tri")]
float4 main(Patch patch, float3 at : SV_DomainLocation, const OutputPatch<Point, 3> points) : SV_Position
{
    return points[0].position * at.x + points[1].uv.xyxy * at.y + patch.offset.xzxz;
}
