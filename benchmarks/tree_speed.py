"""CPU and memory from PDF to tree with no language model, beside PageIndex's SDK on the same files.

usage: python benchmarks/tree_speed.py CACHE_FOLDER A.pdf B.pdf C.pdf

Each file gets a fresh process, imports included. The SDK's environment is built in CACHE_FOLDER if it is not there.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import verdict
from trailbench.models.environments import build_environment, environment_marker, program

OURS = """
import sys
from trailbench.indexes.tree.building import build_tree
from trailbench.records.documents import Source
assert build_tree(Source("a", sys.argv[1])).nodes
"""
THEIRS = """
import sys
from pageindex import page_index_flash
if __name__ == "__main__":
    assert page_index_flash(sys.argv[1], summary=False, optimize="merge")["structure"]
"""


def usage(command: list[str], folder: str) -> tuple[float, float]:
    """CPU seconds and peak megabytes, of the process and the children that it waited for."""
    _, status, used = os.wait4(subprocess.Popen(command, cwd=folder).pid, 0)
    if status:
        sys.exit(f"{command} failed")
    return used.ru_utime + used.ru_stime, used.ru_maxrss / 1024


def main(cache: Path, pdfs: list[Path]) -> None:
    if not environment_marker(cache, "pageindex").exists():
        build_environment(cache, "pageindex")
    ours, theirs = [], []
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "theirs.py").write_text(THEIRS)
        for pdf in pdfs:
            ours.append(usage([sys.executable, "-c", OURS, str(pdf)], scratch))
            theirs.append(usage([program(cache, "pageindex", "python"), "theirs.py", str(pdf)], scratch))
            print(
                pdf.stem, *(f"{cpu:.1f} s {peak:.0f} MB" for cpu, peak in (ours[-1], theirs[-1])), sep="\t", flush=True
            )
    ratio = sum(cpu for cpu, _ in theirs) / sum(cpu for cpu, _ in ours)
    peak = max(peak for _, peak in ours)
    verdict("CPU", f"{ratio:.1f}x faster", "20x", ratio >= 20)
    verdict("memory", f"{peak:.0f} MB", "under 500 MB", peak < 500)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), [Path(name).resolve() for name in sys.argv[2:]])
