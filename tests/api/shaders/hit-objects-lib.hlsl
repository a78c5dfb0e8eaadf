// -T lib_6_6
// NVAPI's hit objects, cluster ids and timer, spelt out.
struct record
{
    uint opcode;
    uint unused[18];
    uint4 a, b, c;
    uint rest[33];
};

struct ray_data
{
    uint word;
};

struct attributes
{
    float2 weights;
};

RWStructuredBuffer<record> magic : register(u7, space2);
RWStructuredBuffer<uint> u : register(u0);
RaytracingAccelerationStructure scene : register(t0);

uint next()
{
    return magic.IncrementCounter();
}

uint call(uint opcode, uint4 a = 0, uint4 b = 0, uint4 c = 0)
{
    const uint index = next();

    magic[index].opcode = opcode;
    magic[index].a = a;
    magic[index].b = b;
    magic[index].c = c;
    return next();
}

static const RayDesc ray = {float3(1, 2, 3), 4, float3(5, 6, 7), 8};

uint trace(inout ray_data p)
{
    const uint object = call(67, 104);

    TraceRay(scene, 1, 101, 102, 103, next(), ray, p);
    return object;
}

uint make_hit(uint opcode)
{
    const uint object = call(opcode, uint4(111, 112, 113, 114), uint4(115, 116, 0, 0));
    const uint link = next();
    attributes given = {0.25, 0.5};
    ray_data unused = {0};

    CallShader(link, given);
    TraceRay(scene, 0, 0, 0, 0, link, ray, unused);
    return object;
}

[shader("raygeneration")]
void main()
{
    ray_data p = {9};
    attributes taken = {0, 0};

    u[0] = call(83, make_hit(68));
    u[1] = call(73, make_hit(69));
    u[2] = call(84, call(70, uint4(121, asuint(4.0), asuint(8.0), 0), asuint(float4(1, 2, 3, 0)), asuint(float4(5, 6, 7, 0))));

    const uint object = trace(p);

    call(71, uint4(0, 0, 131, 8));
    call(71, uint4(1, object, 132, 8));
    TraceRay(scene, 0, 0, 0, 0, call(72, object), (RayDesc)0, p);
    u[3] = p.word;
    u[4] = call(74, object);
    u[5] = call(75, object);
    u[6] = call(76, object);
    u[7] = call(77, object);
    u[8] = call(78, object);
    u[9] = call(81, object);
    u[10] = call(82, uint4(object, 564, 0, 0));
    u[11] = call(96, object);
    CallShader(call(80, object), taken);
    u[12] = asuint(taken.weights.y);
    u[13] = call(79, object);
    [unroll] for (uint i = 0; i < 7; ++i)
        u[14 + i] = next();
    u[21] = call(19, 9);
}

[shader("raygeneration")]
void chooses()
{
    ray_data p = {9};
    uint object = call(85);

    if (u[0])
        object = trace(p);
    u[1] = call(83, object);
}

[shader("raygeneration")]
void keeps_best()
{
    ray_data p = {9};
    uint best = call(85);

    [loop] for (uint i = 0; i < u[0]; ++i)
    {
        const uint object = trace(p);

        if (call(74, object) > call(74, best))
            best = object;
    }
    u[1] = call(83, best);
}

[shader("closesthit")]
void clusters(inout ray_data p, attributes unused)
{
    RayQuery<RAY_FLAG_NONE> query;

    query.TraceRayInline(scene, 0, 255, ray);
    query.Proceed();
    p.word = call(93) + call(95, query.RayFlags());
}
