"""Finding the files that ship with trailbench.

Call `resource` and `prompt` with a literal name: that is how a rule learns which files its code reads.
"""

from functools import cache
from pathlib import Path
from string import Template

LIBRARY = Path(__file__).resolve().parent
INSTALLED = (LIBRARY / "shipped").is_dir()
"""Whether this copy came from a wheel, which keeps the rest of the checkout inside the library."""
PROJECT = LIBRARY / "shipped" if INSTALLED else LIBRARY.parents[1]


def resource(name: str) -> Path:
    """Return the path of `resources/NAME`."""
    return PROJECT / "resources" / name


def prompt(name: str, /, **values: object) -> str:
    """Return `resources/prompts/NAME.md` with each `$value` filled in. The values are never read as a template."""
    return _template(name).substitute(values)


@cache
def _template(name: str) -> Template:
    """Read a prompt's file, once a process."""
    path = PROJECT / "resources" / "prompts" / f"{name}.md"
    return Template(path.read_text(encoding="utf-8-sig").strip())
