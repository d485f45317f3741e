"""Run the notebooks' examples and checks against the exported package.

Exported cells are not run again: their names come from the imported module, so the tests see what users
install. Each notebook has a process of its own, and each cell that holds a check counts as one test.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path

NOTEBOOKS = Path(__file__).resolve().parent.parent / "nbs"
CHECK = re.compile(r"\bassert|\btest_\w+\(|\bcheck_\w+\(|ExceptionExpected|\brefused\(")


def has_directive(source: str, pattern: str) -> bool:
    """Whether a cell carries an nbdev directive that matches `pattern`."""
    return re.search(rf"^#\s*\|\s*{pattern}\s*$", source, re.MULTILINE) is not None


def run_notebook(path: Path, slow: bool, save: bool) -> Counter[str]:
    """Run one notebook in this process, up to its first failure, and count its checks."""
    from execnb.shell import CaptureShell
    from fastcore.nbio import read_nb, write_nb

    os.chdir(path.parent)
    notebook, shell, counts = read_nb(path), CaptureShell(), Counter[str]()
    for cell in (cell for cell in notebook.cells if cell.cell_type == "code"):
        if module := re.search(r"^#\s*\|\s*default_exp:?\s+(\S+)", cell.source, re.MULTILINE):
            names = vars(import_module(f"taco.{module[1]}"))
            shell.user_ns.update({name: value for name, value in names.items() if not name.startswith("__")})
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


def run_in_process(path: Path, flags: list[str], coverage: bool) -> Counter[str]:
    """Run one notebook in a new single-threaded process, and print its report."""
    python = [sys.executable, *(["-m", "coverage", "run"] if coverage else [])]
    started = time.perf_counter()
    done = subprocess.run(
        [*python, __file__, "--here", *flags, str(path)],
        capture_output=True,
        text=True,
        env={"OMP_NUM_THREADS": "1", **os.environ},
    )
    *report, last = done.stdout.splitlines() or [""]
    counts = Counter(json.loads(last)) if done.returncode == 0 else Counter(failed=1)
    if done.returncode:
        report += [last, done.stderr]
    status = "FAIL" if counts["failed"] else "ok  "
    print(
        "\n".join(
            [*report, f"{status} {path.relative_to(NOTEBOOKS)} ({time.perf_counter() - started:.0f} s)"]
        ),
        flush=True,
    )
    return counts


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
    parser.add_argument("--here", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    found = options.paths or [path for path in NOTEBOOKS.rglob("*.ipynb") if path.parent.name[0] != "."]
    paths = sorted(path.resolve() for path in found)
    if options.here:
        print(json.dumps(run_notebook(paths[0], options.slow, options.save)))
        return 0
    flags = [f"--{name}" for name in ("slow", "save") if getattr(options, name)]
    with ThreadPoolExecutor(options.jobs) as pool:
        total = sum(
            pool.map(lambda path: run_in_process(path, flags, options.coverage), paths), Counter[str]()
        )
    if options.coverage:
        total["passed" if report_coverage() else "failed"] += 1
    print(f"{total['passed']} passed, {total['failed']} failed, {total['skipped']} skipped")
    return 1 if total["failed"] or not paths else 0


if __name__ == "__main__":
    sys.exit(main())
