// dxc: -T lib_6_3
// Ray flags that are not known until it runs.
RaytracingAccelerationStructure scene;
uint flags;

struct ray_data
{
    float t;
};

[shader("raygeneration")]
void main()
{
    const RayDesc ray = {0, 0, 0, 0, 0, 0, 1, 1};
    ray_data p = {0};

    TraceRay(scene, flags, 0xff, 0, 1, 0, ray, p);
}
