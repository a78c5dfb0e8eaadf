"""What the tests of the HLSL compiler share."""
import re
import sys

from harness import BUILD, COMPILER, check, finish, new_folder, run, skip


def compile_hlsl(source, profile="ps_5_0", *options, target="dxbc-tpf"):
    data = source if isinstance(source, bytes) else source.encode()
    return run(COMPILER, "-x", "hlsl", "-b", target, "-p", profile, *options, stdin=data)


def run_scripts(scripts):
    """Each is the text of a .shader_test, by name."""
    runner, folder = BUILD / "tests/shader_runner/shader_runner", new_folder()
    if not runner.exists():
        return skip("HLSL execution", "the shader runner was not built")
    for name, text in scripts.items():
        (folder / f"{name}.shader_test").write_text(text)
    done = run(runner, "--sm-max", "5.1", *sorted(folder.iterdir()))
    if done.returncode == 77:
        return skip("HLSL execution", done.text.strip().split("\n")[0])
    failures = [line for line in done.text.split("\n") if " 0 failed" not in line]
    check(done.returncode == 0, "\n".join(failures)[:6000] + done.errors[-2000:])
    for name in scripts:
        check(re.search(rf"/{name}\.shader_test: [1-9]\d* passed, 0 failed", done.text), f"{name} did not pass")


def run_random_scripts(script_of_seed, default_count):
    """A whole test, whose arguments are [FIRST_SEED COUNT [print]]."""
    first, count = map(int, sys.argv[1:3]) if len(sys.argv) > 2 else (0, default_count)
    scripts = {f"seed-{seed}": script_of_seed(seed) for seed in range(first, first + count)}
    if "print" in sys.argv:
        print(*scripts.values())
    else:
        run_scripts(scripts)
        finish()
