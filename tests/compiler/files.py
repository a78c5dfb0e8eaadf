"""vkd3d-compiler's output is written whole or not at all, alone and in batches."""
import os
import pty
import resource
import shutil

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
    one, other, out = folder_with({"same.dxil": FIRST}), folder_with({"same.dxil": SECOND}), new_folder()
    check_failed(run(COMPILER, "-o", out, one, other), "1 translated, 1 failed", "is also that of")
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


for test in (test_failures_keep_the_old_output, test_dumps_are_whole, test_replacing, test_terminal, test_batch,
             test_batch_edges):
    test()
finish()
