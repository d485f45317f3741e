"""Build the site in `_docs/` from the notebooks and their stored outputs.

nbdev's processors prepare each page, and Quarto renders it. Definitions are read from their source instead of
being run, so only the reference pages, which show today's signatures and limits, import the package.
"""

import argparse
import ast
import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import yaml
from execnb.shell import CaptureShell
from fastcore.nbio import mk_cell, read_nb, write_nb
from nbdev.frontmatter import FrontmatterProc
from nbdev.process import NBProcessor
from nbdev.processors import hide_, populate_language, rm_export, strip_ansi

import taco

ROOT = Path(__file__).resolve().parent.parent
NOTEBOOKS, STAGE, SITE = ROOT / "nbs", ROOT / "_proc", ROOT / "_docs"
SECTIONS = {
    "tutorials": "Tutorials",
    "reference": "Reference",
    "benchmarks": "Benchmarks",
    "0_base": "0. Foundations",
    "1_logs": "1. Logs",
    "2_declare": "2. Declare",
    "3_deviance": "3. Deviance mining",
    "3_petri": "3. Petri nets",
    "4_nn": "4. The network",
    "5_predict": "5. Prediction after each event",
    "6_forecast": "6. Forecasts for open cases",
    "7_monitor": "7. The monitor",
    "8_evaluate": "8. Evaluation",
    "9_present": "9. Pictures and the command",
}
COMMAND_PAGE = NOTEBOOKS / "9_present" / "20_main.ipynb"
EXPORT = re.compile(r"#\|\s*export\n")
FENCE_LINK_OR_NAME = re.compile(r"```.*?```|\[[^\]\n]*\]\([^)]*\)|^#[^\n]*|`(taco\.)?([^`\n]+)`", re.S | re.M)
Definition = ast.FunctionDef | ast.ClassDef


def public_definitions(tree: ast.Module | ast.ClassDef) -> Iterator[Definition]:
    """The functions and classes directly in `tree` whose names have no leading underscore."""
    return (node for node in tree.body if isinstance(node, Definition) and not node.name.startswith("_"))


def signature(node: Definition) -> str:
    """How to call a function, or to make an instance of a class."""
    if isinstance(node, ast.FunctionDef):
        result = f" -> {ast.unparse(node.returns)}" if node.returns else ""
        if any(ast.unparse(each).endswith("property") for each in node.decorator_list):
            return node.name + result.replace(" ->", ":")
        parameters = re.sub(r"^(self|cls)(, /)?(, |$)", "", ast.unparse(node.args))
        return f"{node.name}({parameters.replace('=', ' = ')}){result}"
    for member in node.body:
        if isinstance(member, ast.FunctionDef) and member.name == "__init__":
            return signature(member).replace("__init__", f"class {node.name}").removesuffix(" -> None")
    fields = ", ".join(ast.unparse(member) for member in node.body if isinstance(member, ast.AnnAssign))
    fields = re.sub(r"field\(default=([^,()]+)[^()]*\)", r"\1", fields).replace("_: KW_ONLY", "*")
    return f"class {node.name}" + (f"({fields})" if fields else "")


def docstring_markdown(text: str) -> str:
    """A docstring as Markdown. A "Parameters" section, as scikit-learn writes them, becomes a list."""
    prose, _, parameters = text.partition("Parameters\n----------\n")
    return prose + re.sub(r"^(\w[\w, ]*) : ", r"- `\1`: ", parameters, flags=re.MULTILINE)


def describe(node: Definition, prefix: str = "") -> str:
    """A definition's signature and docstring, and those of its methods."""
    parts = [f"```python\n{signature(node)}\n```", docstring_markdown(ast.get_docstring(node) or "")]
    if isinstance(node, ast.ClassDef):
        parts += [describe(member, f"{node.name}.") for member in public_definitions(node)]
    fence = ":::" if prefix else "::::"
    return "\n\n".join([f"{fence} {{#api-{prefix}{node.name} .api}}", *parts, fence])


def only_imports(source: str) -> bool:
    """Whether a cell does nothing but import, perhaps under `if TYPE_CHECKING`."""
    nodes = ast.parse(source).body
    guarded = [node.body if isinstance(node, ast.If) else [node] for node in nodes]
    return bool(nodes) and all(
        isinstance(node, ast.Import | ast.ImportFrom) for body in guarded for node in body
    )


def exported_page_part(source: str) -> str:
    """An exported cell as its public definitions, with its source folded beneath. Bare imports are left out."""
    tree = ast.parse(source)
    if only_imports(source):
        return ""
    names = [node.name for node in tree.body if isinstance(node, Definition)]
    summary = f"Source of {', '.join(f'<code>{name}</code>' for name in names)}" if names else "Source"
    folded = f"<details><summary>{summary}</summary>\n\n````python\n{source}\n````\n\n</details>"
    return "\n\n".join([*map(describe, public_definitions(tree)), folded])


def link_targets(pages: list[Path]) -> dict[str, Path]:
    """The page of each name that is worth a link: taco's public ones, and those no prose could mean otherwise."""
    found = [
        (node.name, page)
        for page in pages
        for cell in read_nb(page).cells
        if EXPORT.match(cell.source)
        for node in public_definitions(ast.parse(cell.source))
    ]
    counts = Counter(name for name, _ in found)
    return {
        name: page
        for name, page in found
        if counts[name] == 1 and (name in taco.__all__ or "_" in name or name[0].isupper())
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
    for position, cell in enumerate(notebook.cells):
        if cell.cell_type == "code" and (directive := EXPORT.match(cell.source)):
            cell = notebook.cells[position] = mk_cell(
                exported_page_part(cell.source[directive.end() :]), "markdown"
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


def stage() -> None:
    """Fill `_proc/` with the prepared pages and a sidebar in reading order."""
    shutil.rmtree(STAGE, ignore_errors=True)
    shutil.copytree(NOTEBOOKS, STAGE, ignore=shutil.ignore_patterns(".*", "*.ipynb", "*.py", "samples"))
    sections = {title: sorted((NOTEBOOKS / folder).glob("*.ipynb")) for folder, title in SECTIONS.items()}
    sections[SECTIONS["9_present"]].remove(COMMAND_PAGE)
    sections[SECTIONS["reference"]].append(COMMAND_PAGE)
    pages = [NOTEBOOKS / "index.ipynb", *(page for section in sections.values() for page in section)]
    if strays := set(NOTEBOOKS.glob("[!.]*/*.ipynb")) - set(pages):
        sys.exit(f"Add a section for {strays.pop().parent.name}/ to SECTIONS in {Path(__file__).name}.")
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
    command = [quarto, "render", *options.pages, "--no-execute", "--log-level", "warning"]
    subprocess.run(command, cwd=STAGE, check=True)
    if not options.pages:
        shutil.rmtree(SITE, ignore_errors=True)
    shutil.copytree(STAGE / SITE.name, SITE, dirs_exist_ok=True)


if __name__ == "__main__":
    main()
