#!/usr/bin/env python3
"""Compares what the Vulkan driver makes of two translators' compute shaders.

    compare_on_driver.py BUILD/tests/bench/driver OUR_FOLDER PEER_FOLDER

The folders hold .spv files of the same names. Each figure is the least of three runs, taken in turns.
"""
import statistics
import subprocess
import sys
from pathlib import Path

RUNS = 3
TIME_LIMIT = 60


def measure(driver: str, module: Path) -> list[float]:
    done = subprocess.run([driver, module], capture_output=True, text=True, timeout=TIME_LIMIT, check=True)
    return [float(word) for word in done.stdout.split()]


def main() -> None:
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    driver, ours, theirs = sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])
    ratios = []
    for name in sorted({path.name for path in ours.glob("*.spv")} & {path.name for path in theirs.glob("*.spv")}):
        try:
            runs = [measure(driver, ours / name) + measure(driver, theirs / name) for _ in range(RUNS)]
        except subprocess.SubprocessError as error:
            print(f"{name}: left out: {error}")
            continue
        our_creation, our_run, their_creation, their_run = map(min, zip(*runs))
        ratios.append((our_creation / their_creation, our_run / their_run))
        print(f"{name}: creation {our_creation:.0f} us against {their_creation:.0f}, run {our_run:.0f} against {their_run:.0f}")
    if not ratios:
        sys.exit("No shader ran from both folders.")
    creation, run = map(statistics.geometric_mean, zip(*ratios))
    print(f"Our time over the peer's, geometric mean of {len(ratios)}: creation {creation:.2f}, run {run:.2f}")


if __name__ == "__main__":
    main()
