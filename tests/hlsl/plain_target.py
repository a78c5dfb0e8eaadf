"""Runs the tests of 16-bit types and of special floats on a device that is described as libvkd3d does it. The library
then has neither such types nor float controls to lean on."""
from harness import BUILD, TESTS, check, finish, run, skip

for path in sorted((TESTS / "hlsl").glob("*.shader_test")):
    if "native-16-bit" not in path.read_text() and path.stem not in ("nan-inf-zero", "precise-zeros"):
        continue
    done = run(BUILD / "tests/shader_runner/shader_runner", "--no-dxc", "--plain-target", path)
    if done.returncode == 77:
        skip(path.name, done.text)
    else:
        check(done.returncode == 0, done.text)
finish()
