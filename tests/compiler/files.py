"""vkd3d-compiler's output is written whole or not at all, alone and in batches."""
import os
import pty
import resource
import shutil
import signal
import subprocess
import time

from harness import COMPILER, CORPUS, check, check_equal, finish, new_folder, output_of, run

FIRST, SECOND = CORPUS / "game/gpu-cull-cs.dxil", CORPUS / "shapes/phi_rotation.dxil"
FIRST_MODULE, SECOND_MODULE = output_of(COMPILER, FIRST), output_of(COMPILER, SECOND)


def folder_with(files):
    folder = new_folder()
    for name, contents in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(contents if isinstance(contents, bytes) else contents.read_bytes())
    return folder


def contents_of(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def check_failed(done, *causes):
    check(done.returncode == 1 and all(cause in done.errors for cause in causes), f"{done.returncode}: {done.errors}")


def on_terminal(*arguments, stream, env=None):
    ours, theirs = pty.openpty()
    done = run("sh", "-c", f'exec "$@" {stream}>{os.ttyname(theirs)}', "sh", COMPILER, *arguments, env=env)
    os.write(theirs, b"<end>")
    shown = b""
    while not shown.endswith(b"<end>"):
        shown += os.read(ours, 65536)
    os.close(ours)
    os.close(theirs)
    return done, shown[:-5].decode(errors="replace")


def test_failures_keep_the_old_output():
    before = {"out.spv": b"precious", "bad.dxil": FIRST.read_bytes()[:-4]}
    folder = folder_with(before)
    check_failed(run(COMPILER, folder / "bad.dxil", "-o", folder / "out.spv"), "bad.dxil")
    check_failed(run(COMPILER, folder / "absent.dxil", "-o", folder / "out.spv"), "absent.dxil", "No such file")
    check_failed(run(COMPILER, FIRST, "-o", folder / "absent/out.spv"), "absent/out.spv", "No such file")
    # A size limit makes a write fail part of the way through, as a full disk does.
    for name in "out.spv", "new.spv":
        check_failed(run(COMPILER, FIRST, "-o", folder / name,
                         preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))), name, "too large")
    check_equal(output_of(COMPILER, "--dry-run", FIRST, "-o", folder / "out.spv"), b"")
    check_equal(contents_of(folder), before)
    for arguments in [FIRST], ["--help"], ["--stats", FIRST]:
        with open("/dev/full", "wb") as full:
            check_failed(run(COMPILER, *arguments, stdout=full), "No space left")


def test_dumps_are_whole():
    folder = new_folder()
    full_disk = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
    dump = lambda **options: run(COMPILER, FIRST, env={"VKD3D_SHADER_DUMP_PATH": str(folder)}, **options)
    done = dump(preexec_fn=full_disk)
    check(done.stdout == FIRST_MODULE and "Cannot write a shader" in done.errors, done.errors)
    check_equal(contents_of(folder), {})
    dump()
    dump(preexec_fn=full_disk)
    check(sorted(contents_of(folder).values()) == sorted([FIRST.read_bytes(), FIRST_MODULE]), list(contents_of(folder)))


def test_replacing():
    folder = folder_with({"out.spv": b"old", "-x": SECOND})
    (folder / "out.spv").chmod(0o640)
    (folder / "link.spv").symlink_to("out.spv")
    output_of(COMPILER, FIRST, "-o", folder / "link.spv")
    check((folder / "link.spv").is_symlink())
    check_equal(((folder / "out.spv").read_bytes(), (folder / "out.spv").stat().st_mode & 0o777), (FIRST_MODULE, 0o640))
    check_equal(output_of(COMPILER, "--", "-x", cwd=folder), SECOND_MODULE)

    os.mkfifo(folder / "pipe")
    reader = os.open(folder / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    output_of(COMPILER, SECOND, "-o", folder / "pipe")
    check_equal(os.read(reader, 65536), SECOND_MODULE)


def test_terminal():
    done, shown = on_terminal(SECOND, stream=1)
    check_failed(done, "terminal")
    check_equal(shown, "")
    small = "-b", "spirv-text", CORPUS / "features/sm60-empty-ps.dxil"
    check("\x1b[" in on_terminal(*small, stream=1, env={"NO_COLOR": "", "NO_COLOUR": ""})[1])
    check("\x1b[" not in on_terminal(*small, stream=1, env={"NO_COLOR": "1"})[1])
    check("50% (1 of 2" in on_terminal("-n", FIRST, SECOND, stream=2)[1])


def test_batch():
    source = folder_with({"a.dxil": FIRST, "deep/er/0123abcd": SECOND, "twin.dxil": FIRST, "twin.cso": SECOND,
                          "notes.txt": b"hello", "cut1.dxil": FIRST.read_bytes()[:999],
                          "cut2\x1b.dxil": SECOND.read_bytes()[:777], "empty.dxbc": b""})
    (source / "deep/loop").symlink_to(source)
    expected = {"a.spv": FIRST_MODULE, "deep/er/0123abcd.spv": SECOND_MODULE, "twin.dxil.spv": FIRST_MODULE,
                "twin.cso.spv": SECOND_MODULE, "phi_rotation.spv": SECOND_MODULE}
    reports = set()
    for jobs in 1, 4:
        out = new_folder() / "made/here"
        done = run(COMPILER, f"-j{jobs}", "-o", out, source, SECOND, SECOND)
        check_failed(done, "5 translated, 3 failed, 2 other files ignored")
        check_equal(contents_of(out), expected)
        reports.add(done.errors)
    check_equal(len(reports), 1)
    summary = done.errors.partition("by cause")[2].splitlines()[1:]
    check_equal([line.split()[0] for line in summary], ["2", str(source / "cut1.dxil"), "1", str(source / "empty.dxbc")])
    check("\x1b" not in done.errors and "\r" not in done.errors)


def test_batch_edges():
    one, out = folder_with({"same.dxil": FIRST}), new_folder()
    cases = folder_with({"same.dxil": FIRST, "Same.dxil": SECOND})
    check_failed(run(COMPILER, "-o", out, cases), "1 translated, 1 failed", "is also that of")
    shutil.rmtree(out)
    output_of(COMPILER, "-b", "spirv-text", "-o", f"{out}/", FIRST)
    check_equal(list(contents_of(out)), ["gpu-cull-cs.spvasm"])
    check_failed(run(COMPILER, one), "-o FOLDER")
    check_failed(run(COMPILER, "-o", one / "same.dxil", FIRST, SECOND), "is a file")
    check_failed(run(COMPILER, "-o", one / "same.dxil/out", FIRST, SECOND), "0 translated, 2 failed", "Not a directory")
    check_failed(run(COMPILER, "-n", new_folder()), "No DXBC or DXIL")
    disguised = folder_with({"a.spv": FIRST})
    check_failed(run(COMPILER, "-o", disguised, disguised), "would replace it")
    check_equal(output_of(COMPILER, "--stats", FIRST, SECOND).count(b"==> "), 2)


def test_folders_keep_apart():
    top = folder_with({"a/x/same.dxil": FIRST, "a/x/sub/only.dxil": FIRST, "b/x/same.dxil": SECOND})
    apart = {"a/x/same.spv": FIRST_MODULE, "a/x/sub/only.spv": FIRST_MODULE, "b/x/same.spv": SECOND_MODULE}
    for inputs, expected in [
            (["a/x", "b/x/"], apart),
            ([top / "a/x/same.dxil", "a/x/sub", "b/../b/x/same.dxil"], apart),
            (["a/x", "./a/x/", "a/x/sub"], {"same.spv": FIRST_MODULE, "sub/only.spv": FIRST_MODULE}),
            (["a/x/sub", "b/x"], {"only.spv": FIRST_MODULE, "same.spv": SECOND_MODULE})]:
        out = new_folder()
        check_equal(run(COMPILER, "-o", out, *inputs, cwd=top).errors, f"{len(expected)} translated, 0 failed.\n")
        check_equal(contents_of(out), expected)
    check_failed(run(COMPILER, "-o", new_folder(), "a/x", "b/x", "absent/c.dxil", cwd=top), "3 translated, 1 failed")


def test_libraries():
    library = CORPUS / "features/sm63-raytracing-lib.dxil"
    names = [line.split()[0] for line in output_of(COMPILER, "--list-entry-points", library).decode().splitlines()]
    check_equal(len(names), library.with_suffix(".hlsl").read_text().count("[shader("))
    source, out = folder_with({"rays.dxil": library}), new_folder()
    check_equal(run(COMPILER, "-o", out, source).errors, f"{len(names)} translated, 0 failed.\n")
    check_equal(contents_of(out), {f"rays.{name}.spv" if i else "rays.spv": output_of(COMPILER, "-e", name, library)
                                   for i, name in enumerate(names)})
    check_failed(run(COMPILER, "-n", "--extensions=-ray-tracing", source), f"0 translated, {len(names)} failed",
                 f"rays.dxil:{names[-1]}: E")
    check_equal(run(COMPILER, "-n", "-e", names[1], source).errors, "1 translated, 0 failed.\n")


def test_interrupts():
    """The program is stopped while it has a temporary file, so that the signal comes just then."""
    source = folder_with({f"{i}.dxil": CORPUS / "features/sm60-empty-ps.dxil" for i in range(400)})
    module = output_of(COMPILER, source / "0.dxil")
    for number in signal.SIGINT, signal.SIGTERM:
        is_caught, deadline = False, time.monotonic() + 30
        while not is_caught and time.monotonic() < deadline:
            out = new_folder()
            child = subprocess.Popen([COMPILER, "-j4", "-o", out, source], stderr=subprocess.DEVNULL,
                                     preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
            while not is_caught and child.poll() is None:
                os.kill(child.pid, signal.SIGSTOP)
                os.waitid(os.P_PID, child.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
                is_caught = any(name.endswith(".tmp") for name in os.listdir(out))
                if is_caught:
                    os.kill(child.pid, number)
                os.kill(child.pid, signal.SIGCONT)
                time.sleep(0.001)
        check(is_caught and child.wait() == -number, child.returncode)
        check_equal([name for name, data in contents_of(out).items() if data != module or name[0] == "."], [])


for test in (test_failures_keep_the_old_output, test_dumps_are_whole, test_replacing, test_terminal, test_batch,
             test_batch_edges, test_folders_keep_apart, test_libraries, test_interrupts):
    test()
finish()
