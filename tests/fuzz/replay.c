/* Runs each input that once broke the library: findings/TARGET/NAME, named for the fault. */
#include "inputs.h"
#include "random.h"
#include "targets.h"
#include "validator.h"

/* A shader's digest chooses the options and the pipeline, and a fault may need one in hundreds. */
#define DIGEST_COUNT 2000

static void replay(const char *path, struct vkd3d_shader_code contents, void *data)
{
    const struct fuzz_target *target = data;
    struct random random = {1};
    const char *problem;

    puts(path);
    fflush(stdout);
    problem = target->run(contents);
    for (uint32_t i = 0; !problem && target->form == INPUT_SHADER && contents.size >= 12 && i < DIGEST_COUNT; ++i)
    {
        memcpy((char *)contents.code + 4, &(uint64_t){random_bits(&random)}, sizeof(uint64_t));
        problem = target->run(contents);
    }
    CHECK_MSG(!problem, "%s: %s", path, problem);
}

int main(void)
{
    if (!validator_is_available())
        check_skip("the validity of what findings translate to: SPIRV-Tools' shared library is not installed");
    for (const struct fuzz_target *target = fuzz_targets; target->name; ++target)
    {
        char pattern[64];

        snprintf(pattern, sizeof(pattern), "fuzz/findings/%s/*", target->name);
        for_each_input(pattern, replay, (void *)target);
    }
    return check_finish();
}
