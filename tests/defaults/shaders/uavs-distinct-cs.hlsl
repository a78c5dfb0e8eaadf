// dxc: -T cs_6_7
RWStructuredBuffer<uint> reader : register(u0), writer : register(u1);

[numthreads(1, 1, 1)]
void main()
{
    writer[0] = reader[0] + 4;
    writer[1] = reader[0];
}
