// dxc: -T lib_6_5 -Qstrip_reflect
RWByteAddressBuffer output : register(u0);
cbuffer Settings { uint scale; uint4 table[2]; };
static uint doubled = scale * 2;
static uint rows[3] = {table[0].x, table[1].y, 7};
struct Data { uint value; bool flag; float2 pair[2]; };
struct Hit { float2 weights; };

export Data step_data(Data data, uint i) { data.pair[i & 1].y += rows[i % 3]; data.flag = !data.flag; return data; }

[shader("raygeneration")] void start()
{
    Data data = (Data)doubled;
    CallShader(scale, data);
    output.Store(0, step_data(data, scale).pair[1].y + WaveGetLaneIndex());
}

[shader("callable")] void called(inout Data data) { data = step_data(data, doubled++); }

[shader("intersection")] void cross_box()
{
    Hit hit = {ObjectToWorld3x4()[scale].xy + WorldToObject3x4()[1].zw};
    ReportHit(RayTMin(), 3, hit);
}
