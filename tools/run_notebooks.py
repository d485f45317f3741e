"""Run the notebooks' examples and checks against the exported package.

Exported cells are not run again: their names come from the imported module, so the tests see what users
install. A cell that rebinds one of those names is refused, since the module would never see the new value.
Each notebook has a process of its own, and each cell that holds a check counts as one test.
"""

import argparse
import ast
import dis
import gc
import json
import os
import re
import subprocess
import sys
import time
from collections import Counter
from contextlib import nullcontext
from importlib import import_module
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from coverage import Coverage

NOTEBOOKS = Path(__file__).resolve().parent.parent / "nbs"
PRELOADED = (
    "execnb.shell",
    "hypothesis",
    "matplotlib.pyplot",
    "numba",
    "pandas",
    "sklearn.model_selection",
    "torch._dynamo",
)
COUNTS = "counts of this notebook: "
REBOUND = (
    "The cell rebinds {}, which the exported module keeps as it was. "
    "Choose another name, or change the module with unittest.mock.patch."
)
CHECK = re.compile(r"\bassert|\btest_\w+\(|\bcheck_\w+\(|ExceptionExpected|\brefused\(")


def has_directive(source: str, pattern: str) -> bool:
    """Whether a cell carries an nbdev directive that matches `pattern`."""
    return re.search(rf"^#\s*\|\s*{pattern}\s*$", source, re.MULTILINE) is not None


def assigned_names(source: str) -> set[str]:
    """The global names that a cell assigns or defines. Those that it only imports are left out."""
    tree = ast.parse(source)
    steps = (
        step for step in dis.get_instructions(compile(tree, "cell", "exec")) if step.opname != "EXTENDED_ARG"
    )
    stored = {
        step.argval
        for before, step in pairwise(steps)
        if step.opname in ("STORE_NAME", "STORE_GLOBAL") and not before.opname.startswith("IMPORT_")
    }
    return stored.union(*(node.names for node in ast.walk(tree) if isinstance(node, ast.Global)))


def run_notebook(path: Path, slow: bool, save: bool) -> Counter[str]:
    """Run one notebook in this process, up to its first failure, and count its checks."""
    from execnb.shell import CaptureShell
    from fastcore.nbio import read_nb, write_nb

    os.chdir(path.parent)
    notebook = read_nb(path)
    shell = CaptureShell()
    counts = Counter[str]()
    exported: dict[str, object] = {}
    for cell in (cell for cell in notebook.cells if cell.cell_type == "code"):
        if module := re.search(r"^#\s*\|\s*default_exp:?\s+(\S+)", cell.source, re.MULTILINE):
            names = vars(import_module(f"taco.{module[1]}"))
            exported = {name: value for name, value in names.items() if not name.startswith("__")}
            shell.user_ns.update(exported)
        if module or has_directive(cell.source, "exporti?"):
            continue
        if has_directive(cell.source, "slow") and not slow:
            print(f"{path.name}: skipped: a slow cell (--slow runs it)")
            counts["skipped"] += 1
            continue
        shell.cell(cell)
        printed = "".join("".join(output.get("text", "")) for output in cell.outputs)
        if shell.exc:
            trace = "\n".join(line for output in cell.outputs for line in output.get("traceback", []))
            print(f"{path.name}: FAILED in\n{cell.source}\n{printed}\n{trace or repr(shell.exc)}")
            return counts + Counter(failed=1)
        assigned = assigned_names(shell.transform_cell(cell.source))
        if rebound := [x for x in exported if x in assigned or shell.user_ns.get(x) is not exported[x]]:
            print(f"{path.name}: FAILED in\n{cell.source}\n{REBOUND.format(', '.join(rebound))}")
            return counts + Counter(failed=1)
        skips = [line for line in printed.splitlines() if line.startswith("skipped:")]
        for line in skips:
            print(f"{path.name}: {line}")
        if skips or CHECK.search(cell.source):
            counts["skipped" if skips else "passed"] += 1
        if has_directive(cell.source, "hide"):
            cell.outputs = []
    if save:
        write_nb(notebook, path)
    return counts


def preload() -> None:
    """Import the heavy libraries once, so that the forked processes start with them. Only Linux forks safely then."""
    if sys.platform == "linux":
        for name in PRELOADED:
            import_module(name)
        gc.freeze()


def start(path: Path, options: argparse.Namespace, output: IO[str]) -> int:
    """Fork a process that runs one notebook, writes its report and then its counts to `output`, and exits."""
    if process := os.fork():
        return process
    for stream in sys.stdout, sys.stderr:
        os.dup2(output.fileno(), stream.fileno())
    coverage = Coverage()
    with coverage.collect() if options.coverage else nullcontext():
        counts = run_notebook(path, options.slow, options.save)
    if options.coverage:
        coverage.save()
    print(f"\n{COUNTS}{json.dumps(counts)}")
    sys.exit(0)


def finish(path: Path, status: int, output: IO[str], seconds: float) -> Counter[str]:
    """Print the report of a notebook's process that has ended, and give its counts."""
    output.seek(0)
    report, found, rest = output.read().partition(COUNTS)
    output.close()
    counts = Counter(json.loads(rest.splitlines()[0])) if found and not status else Counter(failed=1)
    shown = [line for line in report.splitlines() if counts["failed"] or line.startswith(path.name)]
    verdict = f"{'FAIL' if counts['failed'] else 'ok  '} {path.relative_to(NOTEBOOKS)} ({seconds:.0f} s)"
    print(*shown, verdict, sep="\n", flush=True)
    return counts


def run_all(paths: list[Path], options: argparse.Namespace) -> Counter[str]:
    """Run each notebook in a process of its own, `options.jobs` at a time, and add up their counts."""
    waiting, total = paths[::-1], Counter[str]()
    running: dict[int, tuple[Path, IO[str], float]] = {}
    output: IO[str]
    while waiting or running:
        if waiting and len(running) < options.jobs:
            path, output = waiting.pop(), TemporaryFile("w+", errors="replace")  # noqa: SIM115
            running[start(path, options, output)] = path, output, time.perf_counter()
            continue
        process, status = os.wait()
        path, output, started = running.pop(process)
        total += finish(path, status, output, time.perf_counter() - started)
    return total


def report_coverage() -> bool:
    """Print the package's coverage, and say whether it reaches the floor in pyproject.toml."""
    subprocess.run([sys.executable, "-m", "coverage", "combine", "--quiet"], check=False)
    print("\nCoverage leaves out numba's kernels: they are tested, but run as machine code.", flush=True)
    return subprocess.run([sys.executable, "-m", "coverage", "report"], check=False).returncode == 0


def main() -> int:
    """Run the chosen notebooks, or all of them, and print the totals."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path)
    parser.add_argument("--slow", action="store_true", help="also run the cells marked slow")
    parser.add_argument("--save", action="store_true", help="store the outputs in the notebooks")
    parser.add_argument("--coverage", action="store_true", help="report coverage of the package")
    parser.add_argument("--jobs", type=int, default=min(os.cpu_count() or 1, 4), help="notebooks at a time")
    options = parser.parse_args()
    found = options.paths or [path for path in NOTEBOOKS.rglob("*.ipynb") if path.parent.name[0] != "."]
    paths = sorted(path.resolve() for path in found)
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    if len(paths) > options.jobs and not options.slow:
        preload()
    total = run_all(paths, options)
    if options.coverage:
        total["passed" if report_coverage() else "failed"] += 1
    print(f"{total['passed']} passed, {total['failed']} failed, {total['skipped']} skipped")
    return 1 if total["failed"] or not paths else 0


if __name__ == "__main__":
    sys.exit(main())
