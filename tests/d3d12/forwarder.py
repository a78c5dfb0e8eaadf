#!/usr/bin/env python3
"""Runs scripts/wine-forwarder on stand-ins for Wine's wined3d.dll and vkd3d's DLLs. Needs MinGW."""
import re
import subprocess
import tempfile
from pathlib import Path

from harness import check, finish

SCRIPT = Path(__file__).resolve().parents[2] / "scripts" / "wine-forwarder"
WINE_8 = ["wined3d_create", "vkd3d_create_device", "vkd3d_shader_compile"]
WINE_11 = WINE_8 + ["vkd3d_D3DCompile2VKD3D", "vkd3d_D3DPreprocess", "vkd3d_shader_parse_dxbc"]


def make_dll(host, path, names, is_wines=False):
    definition = path.with_suffix(".def")
    definition.write_text("EXPORTS\n" + "".join(f'{name} = "absent.function"\n' for name in names))
    subprocess.run([f"{host}-gcc", "-shared", "-nostdlib", "-Wl,--entry=0", "-o", path, definition], check=True)
    definition.unlink()
    if is_wines:
        image = path.read_bytes()
        path.write_bytes(image[:64] + b"Wine builtin DLL" + image[80:])


def run_script(host, wine_exports, dlls):
    """Gives the script's message and the forwarder's targets."""
    with tempfile.TemporaryDirectory() as scratch:
        original, folder = Path(scratch, "wined3d.dll"), Path(scratch, "my game")
        folder.mkdir()
        make_dll(host, original, wine_exports, is_wines=True)
        for name, exports in dlls.items():
            make_dll(host, folder / f"{name}.dll", exports)
        result = subprocess.run([SCRIPT, original, folder], capture_output=True, text=True)
        if result.returncode:
            check(not list(folder.glob("wined3d*")), "a refusal must write nothing")
            return result.stderr, None
        listing = subprocess.check_output([f"{host}-objdump", "-p", folder / "wined3d.dll"], text=True)
        return result.stderr, set(re.findall(r"Forwarder RVA -- (\S+)", listing))


for host, suffix in (("x86_64-w64-mingw32", ""), ("i686-w64-mingw32", "@28")):
    dlls = {
        "libvkd3d-1": ["vkd3d_create_device"],
        "libvkd3d-shader-1": ["vkd3d_shader_compile", "vkd3d_shader_parse_dxbc"],
    }
    expected = {"wined3d-wine.wined3d_create", "libvkd3d-1.vkd3d_create_device", "libvkd3d-shader-1.vkd3d_shader_compile"}
    check(run_script(host, WINE_8, dlls) == ("", expected), f"{host}: Wine 8")
    check("needs libvkd3d-utils-1.dll" in run_script(host, WINE_11, dlls)[0], f"{host}: a missing DLL")

    dlls["libvkd3d-utils-1"] = ["D3DCompile2", "D3DCompile2VKD3D", "D3DPreprocess" + suffix]
    expected |= {"libvkd3d-utils-1.D3DCompile2VKD3D", "libvkd3d-utils-1.D3DPreprocess" + suffix,
                 "libvkd3d-shader-1.vkd3d_shader_parse_dxbc"}
    check(run_script(host, WINE_11, dlls) == ("", expected), f"{host}: Wine 11")
    for unknown in ("vkd3d_D3DCompile", "vkd3d_shader_link", "vkd3d_create"):
        message, targets = run_script(host, WINE_11 + [unknown], dlls)
        check(targets is None and f"exports {unknown}," in message, f"{host}: {unknown} must be refused")
finish()
