// dxc: -T vs_6_0 -Qstrip_reflect
// Passes on a vertex buffer's positions. "uv" is 0 at the top left of the viewport and 1 at the bottom right.
void main(float2 corner : CORNER, uint vertex : SV_VertexID, uint instance : SV_InstanceID,
        out float4 position : SV_Position, out float2 uv : TEXCOORD, out uint2 ids : IDS)
{
    position = float4(corner, 0, 1);
    uv = float2(corner.x + 1, 1 - corner.y) / 2;
    ids = uint2(vertex, instance);
}
