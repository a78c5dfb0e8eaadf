// dxc: -T lib_6_3
// Words 0 to 2 are b1, 4 and 5 the address of t0, and 6 the table, in which t2 is entry 5.
LocalRootSignature mixed = { "RootConstants(num32BitConstants=3, b1), SRV(t0), "
        "DescriptorTable(SRV(t5, numDescriptors=4), SRV(t1, numDescriptors=2)), StaticSampler(s0)" };
LocalRootSignature fallback = { "RootConstants(num32BitConstants=7, b3), RootConstants(num32BitConstants=3, b1)" };
LocalRootSignature other = { "CBV(b1)" };
TriangleHitGroup group = { "", "hit" };
SubobjectToExportsAssociation by_group = { "mixed", "group;torn" };
SubobjectToExportsAssociation by_name = { "other", "addressed;torn" };

cbuffer material : register(b1) { float3 albedo; };
cbuffer global : register(b2) { float3 light; };
StructuredBuffer<float3> colours : register(t0);
Texture2D<float3> image : register(t2);
SamplerState fixed_sampler : register(s0);
struct Payload { float3 colour; };

[shader("closesthit")]
void hit(inout Payload p, BuiltInTriangleIntersectionAttributes a)
{
    p.colour = albedo.z + colours[0] + image.SampleLevel(fixed_sampler, a.barycentrics, 0);
}

[shader("miss")]
void by_default(inout Payload p) { p.colour = albedo.z * light; }

[shader("miss")]
void addressed(inout Payload p) { p.colour = albedo; }

[shader("miss")]
void torn(inout Payload p) { p.colour = albedo; }
