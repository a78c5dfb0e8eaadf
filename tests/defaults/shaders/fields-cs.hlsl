struct Particle
{
    uint kind;
    float3 position;
    float mass;
    float2 size;
};

StructuredBuffer<Particle> particles : register(t0);
RWTexture1D<float> weights : register(u0);

[numthreads(64, 1, 1)]
void main(uint id : SV_DispatchThreadID)
{
    weights[id] = particles[id].kind + particles[id].mass + particles[id].size.y;
}
