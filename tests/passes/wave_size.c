/* The guesses at the wave size that a shader takes for granted. */
#include "../check.h"

#include "lower/wave_size.h"
#include "vsir/parse.h"

static const struct guess_case
{
    uint32_t width, height;
    /* %1 is the lane's index, and %2 the thread's. */
    const char *code;
    uint32_t minimum, maximum;
} cases[] = {
        {64, 1, "", 0, 0},
        {32, 1, "", 0, 32},
        {32, 1, "%3 = wave_reduce[add] u32 %2\n", 32, 32},
        {32, 1, "%3 = wave_reduce[or] u32 %2\n", 0, 32},
        {8, 4, "%3 = wave_reduce[add] u32 %2\n", 0, 32},
        {32, 2, "%3 = wave_reduce[add] u32 %2\n", 0, 0},
        {64, 1, "%3 = wave_ballot u32x4 bool:1\n%4 = extract[0] u32 %3\n", 0, 32},
        {64, 1, "%3 = wave_ballot u32x4 bool:1\n%4 = extract[0] u32 %3\n%5 = extract[1] u32 %3\n", 0, 0},
        {64, 1, "%3 = wave_ballot u32x4 bool:1\n%4 = ballot_count u32 %3\n", 0, 0},
        {64, 1, "%3 = wave_broadcast u32 %2, u32:31\n", 0, 0},
        {64, 1, "%3 = xor u32 %1, u32:16\n%4 = wave_shuffle u32 %2, %3\n", 0, 0},
        {64, 1, "%3 = xor u32 %2, u32:16\n%4 = wave_shuffle u32 %2, %3\n", 0, 32},
        {64, 1, "%3 = iadd u32 %1, u32:1\n%4 = wave_shuffle u32 %2, %3\n", 0, 32},
        {64, 1, "%3 = or u32 %1, u32:3\n%4 = wave_shuffle u32 %2, %3\n", 0, 0},
        {64, 1, "%3 = and u32 %1, u32:0xfffffffc\n%4 = or u32 %3, u32:2\n%5 = wave_shuffle u32 %2, %4\n", 0, 0},
        {64, 1, "%3 = and u32 %1, u32:0xffffffe0\n%4 = or u32 %3, u32:2\n%5 = wave_shuffle u32 %2, %4\n", 0, 32},
};

static void run_cases(struct shader_context *context, void *unused)
{
    (void)unused;
    for (const struct guess_case *c = cases; c < cases + ARRAY_SIZE(cases); ++c)
    {
        struct wave_size_guess guess;
        char text[512];

        snprintf(text, sizeof(text),
                "stage compute group_size_x=%u group_size_y=%u group_size_z=1\nfunction\nb0:\n"
                "%%1 = load_sysval[lane_index] u32\n%%2 = load_sysval[group_index] u32\n%sreturn\n",
                c->width, c->height, c->code);
        guess = guess_wave_size(vsir_parse(context, text, strlen(text)));
        CHECK_MSG(guess.minimum == c->minimum && guess.maximum == c->maximum, "%u to %u for\n%s", guess.minimum,
                guess.maximum, text);
    }
}

static void run_stated_case(struct shader_context *context, void *unused)
{
    static const char text[] = "stage compute group_size_x=32 group_size_y=1 group_size_z=1 least_wave_size=64\n"
                               "function\nb0:\n%1 = wave_reduce[0] u32 u32:1\nreturn\n";
    const struct wave_size_guess guess = guess_wave_size(vsir_parse(context, text, strlen(text)));

    (void)unused;
    CHECK(!guess.minimum && !guess.maximum);
}

int main(void)
{
    struct shader_context context;

    context_init(&context, NULL, VKD3D_SHADER_LOG_ERROR, 0);
    CHECK_EQ(context_run(&context, run_cases, NULL), VKD3D_OK);
    CHECK_EQ(context_run(&context, run_stated_case, NULL), VKD3D_OK);
    context_finish(&context, NULL);
    return check_finish();
}
