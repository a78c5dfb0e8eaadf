// dxc: -T cs_6_5 -Qstrip_reflect
RWBuffer<float> u;
RaytracingAccelerationStructure scene;

[numthreads(8, 8, 1)]
void main(uint id : SV_GroupIndex)
{
    const RayDesc ray = {float3(0, 0, 0), 0, float3(0, 0, 1), 1};
    RayQuery<RAY_FLAG_NONE> query;

    query.TraceRayInline(scene, 0, 255, ray);
    u[id] = query.Proceed();
}
