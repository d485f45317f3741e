"""Fail if a public name does not document its parameters and result, or a picture has no alt text."""

import inspect
import re
import sys
from collections.abc import Callable, Iterator
from enum import Enum
from pathlib import Path
from typing import Any

from fastcore.nbio import read_nb

import taco
import taco.plots

NOTEBOOKS = Path(__file__).resolve().parent.parent / "nbs"
INTERNAL = re.compile(r"_|(from|to)_archive$")  # users call `save` and `taco.load`
SECTION = re.compile(r"^([A-Z][A-Za-z ]+)\n-{3,}\n", re.MULTILINE)


def docstring_sections(text: str) -> dict[str, str]:
    """The sections of a docstring in numpy's style, by title. The prose before them has the title ""."""
    prose, *rest = SECTION.split(text)
    return {"": prose} | dict(zip(rest[::2], rest[1::2], strict=True))


def public_definitions() -> list[Any]:
    """The functions and classes of `taco` and `taco.plots`, and those of taco's classes that they inherit from."""
    things = [getattr(package, name) for package in (taco, taco.plots) for name in package.__all__]
    found = (each for thing in things if callable(thing) for each in getattr(thing, "__mro__", [thing]))
    return [each for each in dict.fromkeys(found) if each.__module__.startswith("taco.")]


def public_calls() -> Iterator[Callable[..., Any]]:
    """Everything public that a user calls: functions, constructors and methods."""
    for thing in public_definitions():
        if not inspect.isclass(thing):
            yield thing
        elif not issubclass(thing, Enum | Exception):
            if "__init__" in vars(thing) and not thing.__name__.startswith("_"):
                yield thing
            members = (getattr(thing, name) for name in vars(thing) if not INTERNAL.match(name))
            calls = (each for each in members if inspect.isfunction(each) or inspect.ismethod(each))
            yield from (each for each in calls if each.__module__.startswith("taco."))


def undocumented(call: Callable[..., Any]) -> list[str]:
    """The parameters that the docstring of `call` does not list, and "Returns" if it lacks that."""
    sections = docstring_sections(inspect.getdoc(call) or "")
    entries = "\n".join(sections.get(title, "") for title in ("Parameters", "Other Parameters", "Attributes"))
    listed = {
        name
        for names in re.findall(r"^[^\s:][^:\n]*", entries, re.MULTILINE)
        for name in re.findall(r"\w+", names)
    }
    signature = inspect.signature(call)
    lacking = [name for name in signature.parameters if name not in {"self", *listed} and name[0] != "_"]
    returns = not inspect.isclass(call) and signature.return_annotation not in (None, "None")
    takes = set(signature.parameters) != {
        "self"
    }  # otherwise its first line says what it gives, as a property's does
    if returns and takes and not {"Returns", "Yields"} & set(sections):
        lacking.append("Returns")
    return lacking


def docstring_faults() -> Iterator[str]:
    """A line for each public name whose docstring is incomplete."""
    for call in public_calls():
        if lacking := undocumented(call):
            yield f"{call.__module__}.{call.__qualname__} does not document: {', '.join(lacking)}"


def picture_faults() -> Iterator[str]:
    """A line for each picture on the site that has no alt text, or is missing."""
    for page in sorted([*NOTEBOOKS.glob("*.ipynb"), *NOTEBOOKS.glob("[!._]*/*.ipynb")]):
        for cell in read_nb(page).cells:
            kinds = [kind for output in cell.get("outputs", []) for kind in output.get("data", {})]
            drawn = any(kind.startswith("image/") for kind in kinds)
            excused = re.search(r"^#\| (fig-alt:|hide$|output: false)", cell.source, re.MULTILINE)
            if (drawn and not excused) or (cell.cell_type == "markdown" and "![](" in cell.source):
                yield f"{page.relative_to(NOTEBOOKS)} has no alt text in the cell: {cell.source[:50]!r}"
            elif cell.cell_type == "code" and "#| fig-alt:" in cell.source and not drawn:
                yield f"{page.relative_to(NOTEBOOKS)} has a picture that is not stored. Run it with --save."


def main() -> int:
    """Print what is missing."""
    faults = [*docstring_faults(), *picture_faults()]
    print(*faults, f"{len(faults)} gaps in the docs", sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
