"""Every relative link and anchor in README.md and docs/ leads somewhere."""

import re
import tempfile
import unittest
from collections import Counter
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

ROOT = Path(__file__).resolve().parents[3]
CODE_BLOCK = re.compile(r"^ *```.*?^ *```", re.MULTILINE | re.DOTALL)
LINK = re.compile(r"""`[^`]*`|\]\(([^)\s]+)|\b(?:href|src|srcset)="([^"]+)["]""")


def prose(page: Path) -> str:
    return CODE_BLOCK.sub("", page.read_text(encoding="utf-8"))


@cache
def anchors(page: Path) -> set[str]:
    """As GitHub names them: a repeated heading gets -1, -2 and so on."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    names = Counter(re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings)
    return {f"{name}-{n}" if n else name for name, count in names.items() for n in range(count)}


def relative_links(page: Path) -> list[str]:
    links = (markdown or html for markdown, html in LINK.findall(prose(page)))
    return [link for link in links if link and not urlsplit(link).scheme]


def resolves(page: Path, link: str) -> bool:
    path, _, anchor = unquote(link).partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or target.suffix != ".md" or anchor in anchors(target))


def dead_links(page: Path) -> list[str]:
    return [link for link in relative_links(page) if not resolves(page, link)]


class Links(unittest.TestCase):
    def test_every_link_of_the_manual_resolves(self) -> None:
        for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
            with self.subTest(page=page.name):
                self.assertEqual(dead_links(page), [])

    def test_the_readme_leads_to_every_page(self) -> None:
        linked = {link.partition("#")[0] for link in relative_links(ROOT / "README.md")}
        pages = {f"docs/{page.name}" for page in ROOT.glob("docs/*.md")}
        self.assertTrue(pages)
        self.assertEqual(pages - linked, set())

    def test_dead_links_are_told_from_live_ones_and_from_code(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            page = Path(folder, "page.md")
            page.write_text(
                "# It's `here`\n## Twice\n## Twice\n```sh\n# comment\n[a](code.md)\n```\n"
                "[`a`](#its-here) [a](page.md#twice-1) [a](https://example.com) `[a](code.md)`\n"
                '[a](gone.md) [a](#comment) [a](page.md#twice-2) <img src="gone.svg">\n'
            )
            dead = ["gone.md", "#comment", "page.md#twice-2", "gone.svg"]
            self.assertEqual(dead_links(page), dead)


if __name__ == "__main__":
    unittest.main()
