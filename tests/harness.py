"""What the tests written in Python share. They run in the build folder and report as those with check.h do."""
import functools
import os
import re
import shlex
import shutil
import struct
import subprocess
import sys
import tempfile
import traceback
from pathlib import Path

TESTS = Path(__file__).resolve().parent
CORPUS = TESTS / "corpus"
BUILD = Path.cwd()
COMPILER = BUILD / "vkd3d-compiler"

# Tests read the tool's messages, which a developer's own setting may silence.
os.environ.pop("VKD3D_SHADER_DEBUG", None)

_counts = {"checks": 0, "failures": 0, "skips": 0}
_scratch = tempfile.TemporaryDirectory(prefix="vkd3d-test-")


def check(held, explanation=""):
    _counts["checks"] += 1
    if not held:
        _counts["failures"] += 1
        frame = next(f for f in reversed(traceback.extract_stack()) if f.filename != __file__)
        print(f"{frame.filename}:{frame.lineno}: check failed: {frame.line}\n    {explanation}", flush=True)
    return bool(held)


def check_equal(actual, expected):
    return check(actual == expected, f"got {actual!r:.500}, expected {expected!r:.500}")


def skip(case, reason):
    _counts["skips"] += 1
    print(f"skipped: {case}: {reason}")


def finish():
    print(", ".join(f"{count} {name}" for name, count in _counts.items()))
    if not _counts["checks"]:
        sys.exit(77 if _counts["skips"] else 1)
    sys.exit(bool(_counts["failures"]))


def new_folder():
    return Path(tempfile.mkdtemp(dir=_scratch.name))


def run(*command, stdin=b"", env=None, **options):
    """The result has "stdout" as bytes, and "text" and "errors" as strings."""
    options.setdefault("stdout", subprocess.PIPE)
    done = subprocess.run([str(part) for part in command], input=stdin, stderr=subprocess.PIPE, timeout=900,
                          env={**os.environ, **(env or {})}, check=False, **options)
    done.text, done.errors = (done.stdout or b"").decode(errors="replace"), done.stderr.decode(errors="replace")
    return done


def output_of(*command, **options):
    done = run(*command, **options)
    check(done.returncode == 0, f"{shlex.join(map(str, command))} gave {done.returncode}: {done.errors}")
    return done.stdout


def sections(container):
    count, = struct.unpack_from("<I", container, 28)
    result = {}
    for offset in struct.unpack_from(f"<{count}I", container, 32):
        tag, size = struct.unpack_from("<4sI", container, offset)
        result[tag.decode()] = container[offset + 8:offset + 8 + size]
    return result


def container_of(parts):
    """Takes pairs of a tag and its data. The digest of zeros means that it is unsigned."""
    offsets, body = [], bytearray()
    for tag, data in parts:
        offsets.append(32 + 4 * len(parts) + len(body))
        body += tag + struct.pack("<I", len(data)) + data
    words = [1, 32 + 4 * len(parts) + len(body), len(parts), *offsets]
    return b"DXBC" + bytes(16) + struct.pack(f"<{len(words)}I", *words) + body


def spirv_tool(name):
    """Finds a program of SPIRV-Tools, beside SPIRV_VAL if that is set, or skips the whole test."""
    folder = os.path.dirname(os.environ.get("SPIRV_VAL", ""))
    path = shutil.which(name, path=folder or None)
    if not path:
        skip(Path(sys.argv[0]).name, f"{name} is not installed")
        finish()
    return path


# A module is held to the rules of the earliest Vulkan that takes its version.
_ENVIRONMENTS = ["vulkan1.0", "vulkan1.1", "vulkan1.1", "vulkan1.1", "vulkan1.1spv1.4", "vulkan1.2", "vulkan1.3"]
_RECENT_EXTENSIONS = [b"SPV_KHR_maximal_reconvergence", b"SPV_KHR_compute_shader_derivatives",
                      b"SPV_NV_shader_invocation_reorder", b"SPV_NV_cluster_acceleration_structure"]


@functools.cache
def _validator():
    path = spirv_tool("spirv-val")
    return path, int(re.search(r"(20\d\d)\.\d", run(path, "--version").text)[1])


def check_valid(case, module):
    path, year = _validator()
    if not check(len(module) >= 20, f"{case}: there is no module"):
        return
    unknown = [name for name in _RECENT_EXTENSIONS if year < 2025 and name in module]
    if unknown:
        skip(case, f"spirv-val from {year} does not know {unknown[0].decode()}")
        return
    if year < 2025 and b"SPV_EXT_mesh_shader" in module and b"SPV_KHR_fragment_shading_rate" in module:
        skip(case, f"spirv-val from {year} refuses a mesh shader's array of shading rates")
        return
    done = run(path, "--target-env", _ENVIRONMENTS[module[5]], "-", stdin=module)
    check(done.returncode == 0, f"{case}: {done.errors[:1000]}")
