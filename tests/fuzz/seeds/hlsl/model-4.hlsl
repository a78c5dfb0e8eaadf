//vs_4_0
cbuffer Packed : register(b3) { float2 pair : packoffset(c1.z); row_major float3x4 m : packoffset(c2); };
tbuffer Table { unsigned int4 table[3]; };
typedef vector<half, 3> triple;
struct Mixed { Texture2D picture; float4 at : AT; };
struct Pair { float a; int2 b; };
namespace n { matrix<float, 2, 2> square; float twice(float x = 2) { return 2 * x; } }

void main(Mixed mixed, uniform uint bits, out float4 position : SV_Position, out triple rest[2] : REST)
{
    Pair first = {pair, 1}, second = (Pair)0;
    Pair chosen = bits ? first : second;
    Texture2D picture = mixed.picture;

    position = picture.mips[1][chosen.b] + mul(mixed.at.xyz, m) + determinant(n::square) + n::twice();
    sincos(pair.xyy, rest[0], rest[1]);
    rest[bits].x += f16tof32(f32tof16(pair.x)) + countbits(bits) + firstbithigh(int(bits)) + reversebits(table[bits].y);
    rest[1].yz += mul(n::square, transpose(n::square))._m00_m11;
}
