/* Runs each input that once broke the library: findings/TARGET/NAME, named for the fault. */
#include "inputs.h"
#include "targets.h"
#include "validator.h"

static void replay(const char *path, struct vkd3d_shader_code contents, void *target)
{
    const char *problem;

    puts(path);
    fflush(stdout);
    problem = ((const struct fuzz_target *)target)->run(contents);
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
