"""Every pass has a case in this folder."""
import re

from harness import TESTS, check, finish

sources = (TESTS.parent / "libs" / "vkd3d-shader").glob("*/*.c")
passes = {name for source in sources
          for name in re.findall(r'struct vsir_pass \w+ = \{\s*\.name = "([^"]+)"', source.read_text())}
titles = [title for cases in (TESTS / "passes").glob("*.vsir")
          for title in re.findall(r"^--- ([^:]+):", cases.read_text(), re.MULTILINE)]
tested = {name for title in titles for name in title.split(",")}

check(tested <= passes, f"no such pass was found: {sorted(tested - passes)}")
for name in sorted(passes):
    check(name in tested, f"{name} has no case")
finish()
