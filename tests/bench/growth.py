"""Usage: growth.py [PATTERN], in the build folder.
Fuzzers make only small inputs. This translates large ones at three sizes, and prints how time and memory
grow. Ten times the input should take about ten times as long, or be refused quickly."""
import os
import re
import resource
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
from bench.large_inputs import FAMILIES
from harness import COMPILER, new_folder

SIZES = 400, 4000, 40000
STACK_SIZE = 256 << 10
SECONDS = 20


def limit_child():
    resource.setrlimit(resource.RLIMIT_STACK, (STACK_SIZE, STACK_SIZE))
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))
    resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))


def measure(flags, data):
    """Returns processor seconds, peak megabytes and how it ended."""
    path = new_folder() / "input"
    path.write_bytes(data)
    with open(path.with_name("messages"), "w+", errors="replace") as messages:
        child = subprocess.Popen([COMPILER, *flags, path, "-o", path.with_name("output")], stderr=messages,
                                 preexec_fn=limit_child)
        _, status, usage = os.wait4(child.pid, 0)
        messages.seek(0)
        error = re.search(r"E\d+: (.{0,70})", messages.read())
    outcome = f"SIGNAL {os.WTERMSIG(status)}" if os.WIFSIGNALED(status) else error[1] if error else "accepted"
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, outcome


print(f"{'':46}{'KB':>6}{'seconds':>9}{'MB':>6}")
for name, make in FAMILIES.items():
    for n in SIZES * bool(re.search(sys.argv[1] if len(sys.argv) > 1 else "", name)):
        flags, data = make(n)
        seconds, megabytes, outcome = measure(flags, data)
        print(f"{name * (n == SIZES[0]):46}{len(data) >> 10:6}{seconds:9.2f}{megabytes:6.0f}  {outcome}", flush=True)
