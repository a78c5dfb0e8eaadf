// dxc: -T hs_6_0 -Qstrip_reflect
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

Patch patch_constants(InputPatch<Point, 3> points)
{
    Patch patch = {1, 2, 3, 4, points[1].position};

    return patch;
}

[domain("tri")]
[partitioning("fractional_odd")]
[outputtopology("triangle_ccw")]
[outputcontrolpoints(3)]
[patchconstantfunc("patch_constants")]
Point main(InputPatch<Point, 3> points, uint i : SV_OutputControlPointID)
{
    Point output = {points[i].position * 2, points[i].uv};

    return output;
}
