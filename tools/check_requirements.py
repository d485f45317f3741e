"""Check the requirements in settings.ini: against the package's imports, or at their oldest or newest versions."""

import argparse
import ast
import os
import re
import subprocess
import sys
from configparser import ConfigParser
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parent.parent
DISTRIBUTIONS = {"sklearn": "scikit-learn", "python_calamine": "python-calamine"}
OPTIONAL = {"distributed", "jax", "numpyro"}


def floors() -> dict[str, str]:
    """The oldest version that each requirement allows."""
    parser = ConfigParser()
    parser.read(ROOT / "settings.ini", encoding="utf-8")
    found = {}
    for requirement in parser["DEFAULT"]["requirements"].split():
        if not (floor := re.match(r"([\w-]+)>=([\d.]+)", requirement)):
            sys.exit(f"The requirement {requirement} needs a floor, as in numpy>=2.")
        found[floor[1]] = floor[2]
    return found


def imported() -> set[str]:
    """The distributions that the package imports."""
    modules: set[str] = set()
    for path in (ROOT / "taco").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                modules.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                modules.add(node.module)
    packages = {module.partition(".")[0] for module in modules} - sys.stdlib_module_names - {"taco"}
    return {DISTRIBUTIONS.get(package, package) for package in packages}


def check_imports() -> None:
    """Fail unless the package imports each requirement, and requires all that it imports."""
    required = set(floors())
    needed = imported() - OPTIONAL
    if required != needed:
        sys.exit(f"Never imported: {sorted(required - needed)}. Not required: {sorted(needed - required)}.")


def check_versions(oldest: bool, notebooks: list[str]) -> None:
    """Run the `notebooks`, or all of them, in a clean environment with the oldest or the newest requirements."""
    requirements = floors()
    tools = (ROOT / "constraints.txt").read_text("utf-8").split()
    pins = [pin for pin in tools if pin.partition("==")[0] not in requirements]
    if oldest:
        pins += [f"{name}=={version}" for name, version in requirements.items()]
    with TemporaryDirectory() as folder:
        python = Path(folder, "bin", "python")
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        constraints = Path(folder, "constraints.txt")
        constraints.write_text("\n".join(pins), "utf-8")
        install = ["-m", "pip", "install", "--quiet", "-c", str(constraints), "-e", ".[dev]"]
        subprocess.run([python, *install], cwd=ROOT, check=True)
        environment = os.environ | {"NUMBA_CACHE_DIR": str(Path(folder, "numba"))}
        done = subprocess.run([python, "tools/run_notebooks.py", *notebooks], cwd=ROOT, env=environment)
    sys.exit(done.returncode)


def main() -> None:
    """Run the check that the command line names."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check", choices=["imports", "oldest", "newest"])
    parser.add_argument("notebooks", nargs="*", help="the notebooks to run; by default, all")
    arguments = parser.parse_args()
    if arguments.check == "imports":
        check_imports()
    else:
        check_versions(arguments.check == "oldest", arguments.notebooks)


if __name__ == "__main__":
    main()
