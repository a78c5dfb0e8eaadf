// dxc: -T cs_6_2 -enable-16bit-types
RWBuffer<int> values : register(u0);

[numthreads(8, 1, 1)]
void main(uint id : SV_GroupIndex)
{
    const int16_t x = (int16_t)values[id];

    values[id] = x / (int16_t)15 + x % (int16_t)-3 + (x >> (int16_t)15 & (int16_t)4099);
}
