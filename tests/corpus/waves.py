"""Runs the wave shaders of shapes/ at each wave size that the device has. Their .expect files hold only for 8 lanes.

Each model below follows its shader's source, a statement at a time, for the list of lanes that run it together.
"""
import re
import struct

from harness import BUILD, CORPUS, check, check_equal, finish, new_folder, run, skip

RUNNER = BUILD / "tests/shader_runner/shader_runner"
THREADS = 64


class Words(dict):
    """A 32-bit word for each lane, or for each index of the buffer."""

    def __setitem__(self, key, value):
        super().__setitem__(key, value & 0xffffffff)

    def assign(self, lanes, value_of, offset=0):
        for lane, value in [(lane, value_of(lane)) for lane in lanes]:
            self[lane + offset] = value


def words(lanes, value_of):
    result = Words()
    result.assign(lanes, value_of)
    return result


def split(lanes, condition):
    taken = [lane for lane in lanes if condition(lane)]
    return taken, [lane for lane in lanes if lane not in taken]


def ballot(wave, lanes):
    return sum(1 << lane - wave[0] for lane in lanes) & 0xffffffff


def total(lanes, value_of):
    return sum(map(value_of, lanes))


def prefix(lanes, lane, value_of):
    return total([other for other in lanes if other < lane], value_of)


def wave_after_loop(buf, wave):
    x, running = words(wave, buf.get), wave
    while running:
        x.assign(running, lambda t: x[t] * 69069 + 1)
        buf.assign(running, x.get)
        running, _ = split(running, lambda t: x[t] >> 29 > 2)
    buf.assign(wave, lambda t: total(wave, lambda o: x[o] >> 8), 64)
    running = inside = split(wave, lambda t: x[t] & 0x3000)[0]
    while running:
        buf.assign(running, lambda t: ballot(wave, running), 128)
        x.assign(running, lambda t: x[t] * 69069 + 7)
        running, _ = split(running, lambda t: x[t] >> 30)
    buf.assign(inside, lambda t: prefix(inside, t, lambda o: buf[o + 128]) + (buf[t + 128] << 16), 128)
    buf.assign(wave, lambda t: max(x.values()), 192)


def wave_continue(buf, wave):
    x, result = words(wave, buf.get), 0
    for i in range(6):
        x.assign(wave, lambda t: x[t] * 1103515245 + ballot(wave, wave))
        inside, _ = split(wave, lambda t: x[t] & 0x100000)
        buf.assign(inside, lambda t: buf[t + 64] + i, 64)
        continued, inside = split(inside, lambda t: x[t] & 0x2000000)
        buf.assign(inside, lambda t: buf[t + 64] ^ ballot(wave, inside), 64)
        _, rest = split(wave, continued.__contains__)
        buf.assign(rest, lambda t: buf[t + 128] + (ballot(wave, rest) << i), 128)
        _, rest = split(rest, lambda t: x[t] >> 29 == 5)
        buf.assign(rest, lambda t: buf[t + 192] + prefix(rest, t, lambda o: x[o] >> 24), 192)
        result = result * 3 + total(wave, lambda t: i + 1 + t)
    buf.assign(wave, lambda t: result)


def wave_early_return(buf, wave):
    x = words(wave, buf.get)
    first, second = split(wave, lambda t: x[t] & 0x10)
    buf.assign(first, lambda t: x[t] >> 3, 64)
    first, returning = split(first, lambda t: x[t] & 0x300)
    buf.assign(returning, lambda t: ballot(wave, returning), 128)
    x.assign(first, lambda t: x[t] + buf[t + 192])
    _, second = split(second, lambda t: x[t] & 0x7000 == 0x2000)
    buf.assign(second, lambda t: ~x[t], 64)
    rest = first + second
    buf.assign(rest, lambda t: total(rest, lambda o: x[o] >> 12), 128)
    inside, _ = split(rest, lambda t: x[t] & 0x40000)
    buf.assign(inside, lambda t: ballot(wave, inside))
    _, rest = split(rest, lambda t: t in inside and x[t] & 0x800000)
    buf.assign(rest, lambda t: prefix(rest, t, lambda o: o + 1), 192)


def wave_scalarise_loop(buf, wave):
    bucket = words(wave, lambda t: buf[t] >> 5 & 3)
    for number, key in enumerate(sorted(set(bucket.values())), 1):
        leaving, _ = split(wave, lambda t: bucket[t] == key)
        buf.assign(leaving, lambda t: ballot(wave, leaving) + (number << 8), 64)
        buf.assign(leaving, lambda t: prefix(leaving, t, lambda o: buf[o] & 255), 128)
    buf.assign(wave, lambda t: total(wave, lambda o: buf[o + 128] + o), 192)


def wave_shared_arm(buf, wave):
    def probe(index, mask):
        value = buf[index]
        buf[index] = value * 3 + 1
        return value & mask

    first, second = split(wave, lambda t: probe(t, 0x100) or probe(t + 64, 0x20))
    r = words(wave, lambda t: ballot(wave, first) if t in first else sum(second) << 8)
    buf.assign(wave, r.get, 128)
    first, second = split(wave, lambda t: probe(t, 0x3000) and probe(t + 64, 0x8000))
    buf.assign(first, lambda t: max(words(first, lambda o: r[o] + o).values()), 192)
    buf.assign(second, lambda t: prefix(second, t, lambda o: r[o] + 1), 192)


def wave_switch_fallthrough(buf, wave):
    def lanes_of(*cases):
        return split(wave, lambda t: x[t] >> 29 in cases)[0]

    x, seen = words(wave, buf.get), words(wave, lambda t: 0)
    lanes = lanes_of(6, 1)
    seen.assign(lanes, lambda t: ballot(wave, lanes))
    buf.assign(lanes, seen.get, 64)
    lanes += lanes_of(4)
    seen.assign(lanes, lambda t: seen[t] << 8 | ballot(wave, lanes))
    breaking, lanes = split(lanes, lambda t: x[t] & 0x400)
    buf.assign(breaking, lambda t: buf[t + 64] + 77, 64)
    lanes += lanes_of(0, 3, 5)
    buf.assign(lanes, lambda t: total(lanes, lambda o: x[o] & 0xfff), 128)
    lanes = lanes_of(2, 7)
    buf.assign(lanes, lambda t: prefix(lanes, t, lambda o: o + 3), 128)
    buf.assign(wave, seen.get, 192)
    buf.assign(wave, lambda t: total(wave, seen.get))


def wave_two_break_blocks(buf, wave):
    bits, got, running = words(wave, buf.get), words(wave, lambda t: 1), wave
    for i in range(5):
        leaving, running = split(running, lambda t: bits[t] & 7 < 2)
        got.assign(leaving, lambda t: total(leaving, lambda o: o + 1))
        buf.assign(leaving, got.get, 64)
        bits.assign(running, lambda t: bits[t] * 5 + (bits[t] >> 9))
        buf.assign(running, bits.get)
        leaving, running = split(running, lambda t: bits[t] & 0x70 == 0x30)
        got.assign(leaving, lambda t: ballot(wave, leaving) << 16)
        buf.assign(leaving, lambda t: got[t] + i, 128)
    buf.assign(wave, lambda t: total(wave, got.get), 192)


def wave_two_level_exit(buf, wave):
    x, found, hunting = words(wave, buf.get), words(wave, lambda t: 5), wave
    for _ in range(4):
        running = hunting
        while running:
            x.assign(running, lambda t: x[t] * 22695477 + 1)
            returning, running = split(running, lambda t: x[t] >> 28 == 9)
            found.assign(returning, x.get)
            _, hunting = split(hunting, returning.__contains__)
            buf.assign(running, lambda t: buf[t + 64] + (x[t] >> 20), 64)
            running, _ = split(running, lambda t: x[t] & 0x600000)
        buf.assign(hunting, lambda t: buf[t + 128] * 259 + ballot(wave, hunting), 128)
    buf.assign(wave, found.get)
    buf.assign(wave, lambda t: total(wave, lambda o: found[o] >> 4), 192)


def pcg_hash(x):
    state = x * 747796405 + 2891336453 & 0xffffffff
    word = (state >> (state >> 28) + 4 ^ state) * 277803737 & 0xffffffff
    return word >> 22 ^ word


def expected_words(shader, wave_size):
    buf = words(range(256), pcg_hash)
    for first in range(0, THREADS, wave_size):
        globals()[shader.stem](buf, list(range(first, min(first + wave_size, THREADS))))
    return list(buf.values())


def script(shader, wave_size):
    code = "\n".join(f"{word:08x}" for word, in struct.iter_unpack("<I", shader.read_bytes()))
    probes = "".join(f"probe uav 0 ({i}) u32({word:#x})\n" for i, word in enumerate(expected_words(shader, wave_size)))
    return ("[require]\nshader model >= 6.0\nwave-ops\n"
            "skip(llvmpipe & mesa<26) Old lavapipe miscomputes values that leave a divergent loop.\n\n"
            f"[uav 0]\nstride 4\nsize (buffer, 256)\n{' '.join(hex(pcg_hash(i)) for i in range(256))}\n\n"
            f"[compute shader dxbc-dxil-hex]\n{code}\n\n[test]\ndispatch 1 1 1\n{probes}")


def run_scripts(wave_size, environment, *options):
    folder = new_folder()
    for shader in SHADERS:
        (folder / f"{shader.stem}.shader_test").write_text(script(shader, wave_size))
    return run(RUNNER, "--sm-min", "6.0", *options, *sorted(folder.iterdir()), env=environment)


def environments_by_wave_size():
    """lavapipe's waves are as wide as its vectors. At 512 bits it miscomputes loops. Other drivers have one size."""
    environments = {}
    for width in ("128", "256"):
        # Its cache ignores the width, so other programs would get code for the wrong one.
        environment = {"LP_NATIVE_VECTOR_WIDTH": width, "MESA_SHADER_CACHE_DISABLE": "true"}
        done = run(RUNNER, "--no-dxc", CORPUS.parent / "hlsl/switch-dense.shader_test", env=environment)
        if size := re.search(r"in waves of (\d+)", done.text):
            environments[int(size[1])] = environment
    return environments


SHADERS = sorted(CORPUS.glob("shapes/wave_*.dxil"))
check_equal(len(SHADERS), 8)
for shader in SHADERS:
    stored = shader.with_suffix(".expect").read_text().split()
    check_equal(expected_words(shader, 8), [int(word, 16) for word in stored])

environments = environments_by_wave_size() if RUNNER.exists() else {}
if not environments:
    skip("executing wave shaders", "there is no shader runner, or no device")
for wave_size, environment in environments.items():
    # A plain target does not declare maximal reconvergence.
    for options in (["--interface", "both"], ["--plain-target"]):
        done = run_scripts(wave_size, environment, *options)
        if done.returncode == 77:
            skip(f"waves of {wave_size}", done.text)
        else:
            check(done.returncode == 0, f"waves of {wave_size}, {options}: {done.text[:4000]}")
            check(len(re.findall(r": 25\d passed, 0 failed", done.text)) >= len(SHADERS), done.text[:4000])
    print(f"Ran in waves of {wave_size}.")
finish()
