// dxc: -T cs_6_0 -Qstrip_reflect
RWBuffer<uint> output;
#define LOOP(n) [loop] while (output[n] > 3)
#define EIGHT(n) LOOP(n) LOOP(n + 1) LOOP(n + 2) LOOP(n + 3) LOOP(n + 4) LOOP(n + 5) LOOP(n + 6) LOOP(n + 7)

[numthreads(1, 1, 1)] void main()
{
    EIGHT(0) EIGHT(8) EIGHT(16) EIGHT(24) EIGHT(32)
    {
        if (output[50] == 1)
            return;
        output[51] = WaveActiveSum(output[52]);
    }
}
