"""The benchmark counts and sizes what it is given. No time is judged here."""
from harness import BUILD, COMPILER, CORPUS, check, check_equal, finish, new_folder, output_of, run

BENCH = BUILD / "tests/bench/bench"
good = [CORPUS / "game/gpu-cull-cs.dxil", CORPUS / "shapes/wave_continue.dxil"]
refused = CORPUS / "features/sm65-sampler-feedback-ps.dxil"

report = output_of(BENCH, "--each", "--milliseconds=1", *good, refused).decode()
total = sum(path.stat().st_size for path in good)
check(f"DXIL to SPIR-V: we translate 2 of 3 ({total} bytes)" in report, report)
check("nan" not in report and "inf" not in report and "The floor" in report, report)
rows = [line.split("\t") for line in report.splitlines()[1:3]]
check_equal([(row[0], int(row[4])) for row in rows],
            [(str(path), len(output_of(COMPILER, "--vulkan=1.1", path))) for path in good])

check_equal(run(BENCH, new_folder()).returncode, 1)
check("absent.so" in run(BENCH, "--peer=./absent.so", *good).errors)
finish()
