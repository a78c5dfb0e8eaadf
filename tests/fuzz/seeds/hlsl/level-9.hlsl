//vs_4_0_level_9_3
cbuffer Bones : register(b2) { float4x3 bones[4]; int shift; };

float4 main(float4 position : POSITION, float2 pick : BONE, out float2 a : A, out float2 b : B) : SV_Position
{
    a = pick.x > 0 ? pick : 1 / pick;
    b = fmod(pick, shift);
    return float4(mul(position, bones[pick.y]), 1);
}
