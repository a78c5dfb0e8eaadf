"""Every pass has a case in this folder, in a file that `make check` runs."""
import re

from harness import TESTS, check, finish

sources = (TESTS.parent / "libs" / "vkd3d-shader").glob("*/*.c")
passes = {name for source in sources
          for name in re.findall(r'struct vsir_pass \w+ = \{\s*\.name = "([^"]+)"', source.read_text())}
folder = TESTS / "passes"
listed = re.findall(r"%D%/(\w+\.vsir)", (folder / "Makefile.inc").read_text())
titles = [title for name in listed for title in re.findall(r"^--- ([^:]+):", (folder / name).read_text(), re.MULTILINE)]
tested = {name for title in titles for name in title.split(",")}

check(set(listed) == {cases.name for cases in folder.glob("*.vsir")}, "a file of cases is not listed")
check(tested <= passes, f"no such pass was found: {sorted(tested - passes)}")
for name in sorted(passes):
    check(name in tested, f"{name} has no case")
finish()
