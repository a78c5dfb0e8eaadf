// dxc: -T hs_6_0 -Qstrip_reflect
// Doubles "uv", and has the domain shader add 3 to it.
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

Patch patch_constants(InputPatch<Vertex, 3> points)
{
    Patch patch = {2, 2, 2, 2, points[1].ids.x + points[2].ids.x};

    return patch;
}

[domain("tri")]
[partitioning("integer")]
[outputtopology("triangle_cw")]
[outputcontrolpoints(3)]
[patchconstantfunc("patch_constants")]
Vertex main(InputPatch<Vertex, 3> points, uint i : SV_OutputControlPointID)
{
    Vertex output = points[i];

    output.uv *= 2;
    return output;
}
