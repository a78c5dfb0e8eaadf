// dxc: -T vs_6_0 -Qstrip_reflect
// Vertex 0 is at the centre, and the first three cover the bottom right quarter. All have z = 0.5 and w = 2.
void main(uint id : SV_VertexID, out float4 position : SV_Position, out float4 specular : COLOR1,
        out float4 uv : TEXCOORD)
{
    position = float4(id == 1 ? 8 : 0, id == 2 ? -8 : 0, 0.5, 2);
    specular = float4(9, 9, 9, 0.25);
    uv = float4(0.1, 0.2, 0.3, 0.4);
}
