"""Holds the layers of docs/architecture.md. Usage: check_layers.py FILE..., with paths from the top of the tree."""
import re
import sys
from collections.abc import Iterator
from pathlib import Path

LIBRARY = "libs/vkd3d-shader/"
# A folder may include only itself, the public headers, and folders on later rows.
ROWS = [
    ["api/vkd3d", "api/dxil-spirv"],
    ["pipeline"],
    ["dxil", "tpf", "d3dbc", "hlsl", "spirv", "spirv-text", "d3d-asm"],
    ["lower", "passes", "ssa"],
    ["cfg"],
    ["target", "dxbc"],
    ["vsir"],
    ["base"],
    ["vkd3d-common"],
]
ROW_OF = {folder: row for row, folders in enumerate(ROWS) for folder in folders}
INCLUDE = re.compile(r'\s*#\s*include "([^"]+)"')
PUBLIC_TYPE = re.compile(r"\b(?:struct|enum) vkd3d_shader_\w+|\bdxil_spv_\w+")


def folder_of(path: str) -> str | None:
    inner = path.removeprefix(LIBRARY).removeprefix("libs/")
    return next((folder for folder in ROW_OF if inner.startswith(folder + "/")), None)


def may_include(folder: str, header: str) -> bool:
    other = folder_of(header)
    if other is None:
        return header == "config.h" or Path("include", header).is_file()
    return other == folder or ROW_OF[other] > ROW_OF[folder]


def faults_of(path: str) -> Iterator[str]:
    folder = folder_of(path)
    if folder is None:
        yield f"{path}: its folder has no row in {__file__}."
        return
    for number, line in enumerate(Path(path).read_text(encoding="utf-8").splitlines(), 1):
        include = INCLUDE.match(line)
        if include and not may_include(folder, include[1]):
            yield f"{path}:{number}: {folder}/ may not include {include[1]}, which is not on a lower layer."
        if folder == "spirv" and PUBLIC_TYPE.search(line):
            yield f"{path}:{number}: spirv/ serves both interfaces, so it names the types of neither."


if __name__ == "__main__":
    faults = [fault for path in sys.argv[1:] for fault in faults_of(path)]
    sys.exit("\n".join(faults) or None)
