// dxc: -T gs_6_0 -Qstrip_reflect
// Swaps the components of "ids".
struct Vertex
{
    float4 position : SV_Position;
    float2 uv : TEXCOORD;
    nointerpolation uint2 ids : IDS;
};

[maxvertexcount(3)]
void main(triangle Vertex vertices[3], inout TriangleStream<Vertex> stream)
{
    for (uint i = 0; i < 3; ++i)
    {
        Vertex output = vertices[i];

        output.ids = output.ids.yx;
        stream.Append(output);
    }
}
