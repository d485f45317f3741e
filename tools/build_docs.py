"""Build the site in `_docs/` from the notebooks and their stored outputs.

nbdev's processors prepare each page, and Quarto renders it. Every exported cell is shown as it is written, and a
public name gets its signature and docstring above that. Only the reference pages are run again.
"""

import argparse
import ast
import os
import re
import shutil
import subprocess
import sys
import textwrap
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import yaml
from check_docs import docstring_sections, public_definitions
from execnb.shell import CaptureShell
from fastcore.nbio import mk_cell, read_nb, write_nb
from nbdev.frontmatter import FrontmatterProc
from nbdev.process import NBProcessor
from nbdev.processors import hide_, populate_language, rm_export, strip_ansi

ROOT = Path(__file__).resolve().parent.parent
NOTEBOOKS = ROOT / "nbs"
STAGE = ROOT / "_proc"
SITE = ROOT / "_docs"
GUIDES = ("tutorials", "reference", "benchmarks")
# The numbered folders follow the guides, in their order. One that is not here is titled by its name.
TITLES = {
    "base": "Foundations",
    "declare": "Declare constraints",
    "deviance": "Deviance mining",
    "petri": "Petri nets",
    "nn": "The network",
    "survival": "Survival trees",
    "predict": "Prediction after each event",
    "forecast": "Forecasts for open cases",
    "monitor": "The monitor",
    "evaluate": "Evaluation",
    "present": "Pictures and the command",
}
COMMAND_PAGE = NOTEBOOKS / "9_present" / "26_main.ipynb"
UNFOLDED_LINES = 70
LONGEST_TYPE = 45  # what follows a parameter's colon is its description if it is longer, or all there is
EXPORT = re.compile(r"#\|\s*exporti?\n")
FENCE_LINK_OR_NAME = re.compile(r"```.*?```|\[[^\]\n]*\]\([^)]*\)|^#[^\n]*|`(taco\.)?([^`\n]+)`", re.S | re.M)
WARNING_PLACE = re.compile(
    r"^\S+:\d+: (\w+: .*\n)(  .*\n?)?", re.MULTILINE
)  # the file and line around a warning
ENTRY = re.compile(r"^(\S.*)((?:\n(?: .*|$))*)", re.MULTILINE)
PUBLIC = {(each.__module__, each.__name__) for each in public_definitions()}
Definition = ast.FunctionDef | ast.ClassDef


def named_definitions(tree: ast.Module | ast.ClassDef) -> Iterator[Definition]:
    """The functions and classes directly in `tree` whose names have no leading underscore."""
    return (node for node in tree.body if isinstance(node, Definition) and not node.name.startswith("_"))


PRIVATE_BASES: dict[str, ast.ClassDef] = {}  # those seen so far, of which a page's own come last


def inherited(node: ast.ClassDef) -> list[ast.stmt]:
    """The members that a class has from its private bases."""
    bases = [PRIVATE_BASES[name] for name in map(ast.unparse, node.bases) if name in PRIVATE_BASES]
    return [member for base in bases for member in [*base.body, *inherited(base)]]


def signature(node: Definition) -> str:
    """How to call a function, or to make an instance of a class."""
    if isinstance(node, ast.FunctionDef):
        result = f" -> {ast.unparse(node.returns)}" if node.returns else ""
        if any(ast.unparse(each).endswith("property") for each in node.decorator_list):
            return node.name + result.replace(" ->", ":")
        parameters = re.sub(r"^(self|cls)(, /)?(, |$)", "", ast.unparse(node.args))
        return f"{node.name}({parameters.replace('=', ' = ')}){result}"
    for member in [*node.body, *inherited(node)]:
        if isinstance(member, ast.FunctionDef) and member.name == "__init__":
            return signature(member).replace("__init__", f"class {node.name}").removesuffix(" -> None")
    if not (node.decorator_list or "NamedTuple" in map(ast.unparse, node.bases)):
        return f"class {node.name}"  # its annotations are no arguments
    fields = ", ".join(ast.unparse(member) for member in node.body if isinstance(member, ast.AnnAssign))
    fields = re.sub(r"field\(default=([^,()]+)[^()]*\)", r"\1", fields).replace("_: KW_ONLY", "*")
    return f"class {node.name}" + (f"({fields})" if fields else "")


def entry_markdown(entry: re.Match[str]) -> str:
    """A docstring's `name : type` line and the indented text under it, as an item of a definition list."""
    name, _, kind = entry[1].partition(" : ")
    text = textwrap.dedent(entry[2]).strip()
    if not text or len(kind) > LONGEST_TYPE:
        text = f"{kind}\n{text}".strip()
        kind = ""
    text = textwrap.indent(text, "    ").lstrip()
    term = f"`{name}` [{kind}]{{.kind}}" if kind else f"`{name}`"
    return f"{term}\n:   {text}\n\n" if text else f"{entry[1]}\n"


def docstring_markdown(text: str) -> str:
    """A docstring in numpy's style as Markdown."""
    parts = []
    for title, body in docstring_sections(text).items():
        if title:
            parts.append(f"[{title}]{{.rubric}}")
        if title == "Examples":
            parts.append(f"```python\n{body.strip()}\n```")
        elif title in ("", "Notes", "References", "See Also") or (title == "Returns" and "\n " not in body):
            parts.append(body)
        else:
            parts.append(ENTRY.sub(entry_markdown, body))
    return "\n\n".join(parts)


def describe(node: Definition, prefix: str = "") -> str:
    """A definition's signature and docstring, and those of its methods."""
    parts = [f"```python\n{signature(node)}\n```", docstring_markdown(ast.get_docstring(node) or "")]
    if node.name.startswith("_"):  # a private base of a public class, of which only the members matter
        parts = []
    if isinstance(node, ast.ClassDef):
        parts += [describe(member, f"{node.name}.") for member in named_definitions(node)]
    fence = ":::" if prefix else "::::"
    return "\n\n".join([f"{fence} {{#api-{prefix}{node.name} .api}}", *parts, fence])


def only_imports(source: str) -> bool:
    """Whether a cell does nothing but import, perhaps under `if TYPE_CHECKING`."""
    nodes = ast.parse(source).body
    guarded = [node.body if isinstance(node, ast.If) else [node] for node in nodes]
    return bool(nodes) and all(
        isinstance(node, ast.Import | ast.ImportFrom) for body in guarded for node in body
    )


def exported_page_part(source: str, module: str) -> str:
    """An exported cell as Markdown. Its source is folded if it only imports, is long, or defines a public name."""
    tree = ast.parse(source)
    PRIVATE_BASES.update(
        {x.name: x for x in tree.body if isinstance(x, ast.ClassDef) and x.name.startswith("_")}
    )
    public = [node for node in tree.body if isinstance(node, Definition) and (module, node.name) in PUBLIC]
    anchors = "".join(f'<span id="api-{x.name}"></span>' for x in named_definitions(tree) if x not in public)
    defined = dict.fromkeys(node.name for node in tree.body if isinstance(node, Definition))
    names = ", ".join(f"<code>{name}</code>" for name in defined)
    if only_imports(source):
        details = f"<details class=source><summary>Imports of <code>{module}</code></summary>"
    else:
        summary = f"Source of {names}" if names else "Source"
        folded = public or source.count("\n") > UNFOLDED_LINES
        details = f"<details class=source{'' if folded else ' open'}><summary>{anchors}{summary}</summary>"
    code = f"```{{=html}}\n{details}\n```\n\n````python\n{source}\n````\n\n```{{=html}}\n</details>\n```"
    return "\n\n".join([*map(describe, public), code])


def link_targets(pages: list[Path]) -> dict[str, Path]:
    """The page of each name that is worth a link: taco's public ones, and those no prose could mean otherwise."""
    found = [
        (node.name, page)
        for page in pages
        for cell in read_nb(page).cells
        if EXPORT.match(cell.source)
        for node in named_definitions(ast.parse(cell.source))
    ]
    counts = Counter(name for name, _ in found)
    public = {name for _, name in PUBLIC}
    return {
        name: page
        for name, page in found
        if counts[name] == 1 and (name in public or "_" in name or name[0].isupper())
    }


def link_name(page: Path, targets: dict[str, Path], match: re.Match[str]) -> str:
    """A name in backticks as a link to its definition, if that is on another page."""
    target = targets.get(match[2], page)
    if target == page:
        return match[0]
    return f"[{match[0]}]({Path(os.path.relpath(target, page.parent)).as_posix()}#api-{match[2]})"


def refresh(notebook: Any) -> None:
    """Run a notebook's cells again."""
    shell = CaptureShell()
    for cell in (cell for cell in notebook.cells if cell.cell_type == "code"):
        shell.cell(cell)
        if shell.exc:
            raise shell.exc


def prepare_example(cell: Any, fold: bool) -> None:
    """Adapt a code cell's outputs. Its code is folded away if it only imports, or with `fold`."""
    imports = only_imports(cell.source)
    if imports or fold:
        cell.source = (
            f"#| code-fold: true\n#| code-summary: {'Imports' if imports else 'Code'}\n{cell.source}"
        )
    for output in cell.outputs:
        if output.get("name") == "stderr":
            output["text"] = WARNING_PLACE.sub(r"\1", "".join(output["text"]))
        forms = {kind: "".join(content) for kind, content in output.get("data", {}).items()}
        if "text/html" in forms:  # As Markdown, or Quarto would load scripts from other sites for it.
            output["data"] = {"text/markdown": f"````{{=html}}\n{forms['text/html']}\n````"}
        elif figure := re.match(r"<Figure size (\d+)", forms.get("text/plain", "")):
            output["metadata"] = {"image/png": {"width": int(figure[1])}}  # It is stored at twice its size.


def stage_page(page: Path, targets: dict[str, Path]) -> None:
    """Write the copy of `page` that Quarto renders."""
    notebook = read_nb(page)
    if page.parent.name == "reference":
        refresh(notebook)
    module = ""
    for position, cell in enumerate(notebook.cells):
        if named := re.match(r"#\|\s*default_exp:?\s+(\S+)", cell.source):
            module = f"taco.{named[1]}"
        if cell.cell_type == "code" and (directive := EXPORT.match(cell.source)):
            cell = notebook.cells[position] = mk_cell(
                exported_page_part(cell.source[directive.end() :], module), "markdown"
            )
        if cell.cell_type == "code":
            prepare_example(cell, fold=page.parent.name == "benchmarks")
        elif position:
            linked = FENCE_LINK_OR_NAME.sub(partial(link_name, page, targets), cell.source)
            # Jupyter's Markdown and Quarto's spell a diagram, and a bar in a table's code, differently.
            bars = re.sub(r"`[^`\n]+`", lambda code: code[0].replace(r"\|", "|"), linked)
            cell.source = bars.replace("```mermaid", "```{mermaid}")
    processors = [FrontmatterProc, populate_language, strip_ansi, rm_export, hide_]
    NBProcessor(nb=notebook, procs=processors, rm_directives="quarto").process()
    write_nb(notebook, STAGE / page.relative_to(NOTEBOOKS))


def sidebar_sections() -> dict[str, list[Path]]:
    """The pages of each folder under its title, in reading order."""
    others = sorted({page.parent.name for page in NOTEBOOKS.glob("[!._]*/*.ipynb")} - set(GUIDES))
    sections = {}
    for folder in [*GUIDES, *others]:
        name = folder.lstrip("0123456789_")
        pages = sorted(set((NOTEBOOKS / folder).glob("*.ipynb")) - {COMMAND_PAGE})
        sections[TITLES.get(name, name.replace("_", " ").capitalize())] = pages
    sections["Reference"].append(COMMAND_PAGE)
    return sections


def stage() -> None:
    """Fill `_proc/` with the prepared pages and a sidebar in reading order."""
    shutil.rmtree(STAGE, ignore_errors=True)
    shutil.copytree(NOTEBOOKS, STAGE, ignore=shutil.ignore_patterns(".*", "*.ipynb", "*.py", "samples"))
    sections = sidebar_sections()
    pages = [NOTEBOOKS / "index.ipynb", *(page for section in sections.values() for page in section)]
    targets = link_targets(pages)
    for page in pages:
        stage_page(page, targets)
    contents = [
        {"section": title, "contents": [page.relative_to(NOTEBOOKS).as_posix() for page in section]}
        for title, section in sections.items()
    ]
    sidebar = {"website": {"sidebar": {"contents": [{"text": "Home", "href": "index.ipynb"}, *contents]}}}
    (STAGE / "sidebar.yml").write_text(yaml.safe_dump(sidebar, sort_keys=False), encoding="utf-8")


def main() -> None:
    """Prepare the pages and render them."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="*", help="render only these, such as tutorials/01_predict.ipynb")
    parser.add_argument("--quarto", default="quarto", help="the Quarto program")
    options = parser.parse_args()
    quarto = os.path.abspath(
        shutil.which(options.quarto) or sys.exit(f"There is no program {options.quarto}.")
    )
    stage()
    for target in options.pages or ["."]:
        command = [quarto, "render", target, "--no-execute", "--log-level", "warning"]
        subprocess.run(command, cwd=STAGE, check=True)
    if not options.pages:
        shutil.rmtree(SITE, ignore_errors=True)
    shutil.copytree(STAGE / SITE.name, SITE, dirs_exist_ok=True)


if __name__ == "__main__":
    main()
