"""Fail if a page of the built site points to a file or an anchor that the site does not have."""

import argparse
import sys
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit


class Page(HTMLParser):
    """The anchors and the links of one HTML file."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.anchors: set[str] = set()
        self.links: set[str] = set()
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.anchors.update(value for name, value in attrs if name == "id" and value)
        self.links.update(value for name, value in attrs if name in ("href", "src") and value)


def broken_links(site: Path) -> list[str]:
    """A line for each internal link under `site` that leads nowhere, or out of the site."""
    pages = {path: Page(path) for path in sorted(site.rglob("*.html"))}
    broken = [] if pages else [f"{site} has no pages"]
    for path, page in pages.items():
        for link in sorted(page.links):
            url = urlsplit(link)
            if url.scheme or url.netloc:
                continue
            target = (path.parent / unquote(url.path)).resolve() if url.path else path
            if target.is_dir():
                target /= "index.html"
            missing_anchor = (
                url.fragment and target in pages and unquote(url.fragment) not in pages[target].anchors
            )
            if missing_anchor or not (target.is_file() and target.is_relative_to(site)):
                broken.append(f"{path.relative_to(site)}: {link}")
    return broken


def main() -> int:
    """Check the site, and print what is broken."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", type=Path)
    broken = broken_links(parser.parse_args().site.resolve())
    print(*broken, f"{len(broken)} broken links", sep="\n")
    return 1 if broken else 0


if __name__ == "__main__":
    sys.exit(main())
