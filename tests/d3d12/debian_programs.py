"""Debian's vkd3d-triangle, vkd3d-gears and vkd3d-compiler, with this library in place of Debian's."""
import collections
import contextlib
import os
import struct
import subprocess
import time

from harness import BUILD, COMPILER, TESTS, check, check_equal, finish, new_folder, output_of, run, spirv_tool

OURS = {"LD_LIBRARY_PATH": str(BUILD / ".libs")}
OUR_NAME = "independent implementation"
WIDTH, HEIGHT = 1280, 720


@contextlib.contextmanager
def running(command, **options):
    process = subprocess.Popen(command, **options)
    try:
        yield process
    finally:
        process.terminate()
        process.wait()


def pixels_of(screen_file):
    """An XWD file ends in its pixels. The fourth byte of each is padding."""
    pixels = bytearray(screen_file.read_bytes()[-WIDTH * HEIGHT * 4:])
    del pixels[3::4]
    return bytes(pixels)


def colours_in(pixels):
    return collections.Counter(struct.iter_unpack("3s", pixels))


def frames(demo, env, is_done):
    """Runs a demo on a screen of its own until two frames in a row show a picture and satisfy "is_done"."""
    folder = new_folder()
    server = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-nocursor", "-fbdir", folder, "-screen", "0",
              f"{WIDTH}x{HEIGHT}x24"]
    with running(server, stdout=subprocess.PIPE) as xvfb, open(folder / "log", "wb") as log:
        env = {**os.environ, "DISPLAY": ":" + xvfb.stdout.readline().decode().strip(), **env}
        with running([demo], env=env, stdout=log, stderr=log) as process:
            previous, deadline = None, time.monotonic() + 120
            while process.poll() is None and time.monotonic() < deadline:
                time.sleep(0.2)
                frame = pixels_of(folder / "Xvfb_screen0")
                if len(colours_in(frame)) < 20:
                    continue
                if previous and is_done(previous, frame):
                    return frame, (folder / "log").read_text()
                previous = frame
    check(False, f"{demo} drew nothing: {(folder / 'log').read_text()}")
    finish()


def test_triangle():
    stock, stock_log = frames("vkd3d-triangle", {"VKD3D_SHADER_DEBUG": "trace"}, lambda a, b: a == b)
    ours, our_log = frames("vkd3d-triangle", {"VKD3D_SHADER_DEBUG": "trace", **OURS}, lambda a, b: a == b)
    check(OUR_NAME in our_log and OUR_NAME not in stock_log, "the libraries are not the ones meant")
    check(ours == stock, "the triangle differs from that of Debian's library")


def test_gears():
    frame, log = frames("vkd3d-gears", {"VKD3D_SHADER_DEBUG": "trace", **OURS}, lambda a, b: a != b)
    check(OUR_NAME in log, "Debian's library is in use")
    for channel in range(3):
        area = sum(count for (colour,), count in colours_in(frame).items()
                   if colour[channel] > 64 and colour[channel] > sum(colour) * 0.6)
        check(area > 1000, f"the gear of channel {channel} covers {area} pixels")


def test_compiler():
    debian_compiler = "/usr/bin/vkd3d-compiler"
    shaders, tpf = TESTS / "d3d12" / "shaders", new_folder() / "gather.dxbc"
    output_of(COMPILER, "-p", "cs_5_1", shaders / "gather-cs.hlsl", "-o", tpf)

    check(OUR_NAME in run(debian_compiler, "--version", env=OURS).text)
    for shader in tpf, shaders / "gather-cs.dxil":
        spirv = output_of(debian_compiler, "-x", "dxbc-tpf", shader, env=OURS)
        check_equal(run(spirv_tool("spirv-val"), "--target-env", "vulkan1.0", "-", stdin=spirv).returncode, 0)
        check(b"OpEntryPoint GLCompute" in output_of(debian_compiler, "-b", "spirv-text", shader, env=OURS))


test_triangle()
test_gears()
test_compiler()
finish()
