"""Install taco in a clean environment outside the checkout, and use it as the README does."""

import argparse
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parent.parent
NO_DEVELOPMENT_PACKAGE = """
from importlib.util import find_spec
found = [name for name in ("nbdev", "IPython", "hypothesis", "polars", "fastcore") if find_spec(name)]
assert not found, found
"""


def build_wheel(folder: Path) -> Path:
    """Build a source archive from a copy of the checkout, and the wheel from that archive."""
    ignored = shutil.ignore_patterns(".*", "_docs", "_proc", "build", "dist", "*.egg-info", "__pycache__")
    source = shutil.copytree(ROOT, folder / "source", ignore=ignored)
    subprocess.run([sys.executable, "-m", "build", "--quiet", "--outdir", folder, source], check=True)
    return next(folder.glob("*.whl"))


def try_out(scripts: Path, folder: Path) -> None:
    """In `folder`, run the demo, the README's example and `taco explain` from the environment's `scripts`."""
    example = "\n".join(
        re.findall(r"```python\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.DOTALL)
    )
    environment = {
        name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "TACO_DATA")
    }
    for title, (program, *arguments), expected in [
        ("no development package", ["python", "-c", NO_DEVELOPMENT_PACKAGE], ""),
        ("taco demo", ["taco", "demo", "-o", "demo"], "at risk"),
        ("the README's example", ["python", "-c", example], "at risk"),
        ("taco explain", ["taco", "explain", "demo/claims.csv", "--slower-than", "20d"], "slow"),
    ]:
        done = subprocess.run(
            [scripts / program, *arguments], cwd=folder, env=environment, capture_output=True, text=True
        )
        if done.returncode or expected not in done.stdout:
            sys.exit(f"FAIL {title}\n{done.stdout}\n{done.stderr}")
        print(f"ok   {title}", flush=True)


def main() -> None:
    """Build, install and try the package."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "requirement", nargs="?", help="what to install instead of the wheel, such as a git URL"
    )
    requirement = parser.parse_args().requirement
    with TemporaryDirectory() as name:
        folder = Path(name)
        scripts = folder / "environment" / "bin"
        subprocess.run([sys.executable, "-m", "venv", scripts.parent], check=True)
        options = [
            "--quiet",
            "--disable-pip-version-check",
            "--no-compile",
            "-c",
            str(ROOT / "constraints.txt"),
        ]
        subprocess.run([scripts / "pip", "install", *options, requirement or build_wheel(folder)], check=True)
        try_out(scripts, folder)


if __name__ == "__main__":
    main()
