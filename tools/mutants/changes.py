"""Lists the mechanical changes that a C file allows.

It relies on clang-format's layout: spaces around binary operators, and a function's last brace in
the first column.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

SWAPS = {
    "relation": {"<": "<=", "<=": "<", ">": ">=", ">=": ">", "==": "!=", "!=": "=="},
    "logic": {"&&": "||", "||": "&&"},
    "arithmetic": {"+": "-", "-": "+", "*": "/", "/": "*", "%": "/", "+=": "-=", "-=": "+="},
    "bits": {"&": "|", "|": "&", "^": "|", "<<": ">>", ">>": "<<", "|=": "&=", "&=": "|="},
}
NOT_CODE = re.compile(
    r"""/\*.*?\*/ | //[^\n]* | "(?:\\.|[^"\\])*" | '(?:\\.|[^'\\])*'
      | ^\#(?:\\\n|[^\n])* | ^_Static_assert.*?;$""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
# Every file that includes a header would have to be built again for a change in these.
TYPE_DEFINITION = re.compile(r"^(?:enum|struct|union)[ \w]*\{$.*?^\};", re.DOTALL | re.MULTILINE)
STATEMENT = re.compile(
    r"""[;{}:]\s*\n\ +(
        (?: break | continue | (?<=\ {8})return\b[^;]*
          | (?!return|for|while|if|switch|do\b)[*(]*[\w.>\[\]()+-]+(?:\ [-+|&^<>*/]*=\s[^;]*)?
          | (?!return)\w+\([^;]*\) )
        )(?=;\n)""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Change:
    path: str
    line: int
    column: int
    kind: str
    start: int
    end: int
    replacement: str

    @property
    def name(self) -> str:
        return f"{self.path}:{self.line}:{self.column}:{self.kind}"

    def applied_to(self, text: str) -> str:
        """Every line keeps its number."""
        lost_lines = text.count("\n", self.start, self.end) - self.replacement.count("\n")
        return text[: self.start] + self.replacement + "\n" * lost_lines + text[self.end :]


def blank(found: re.Match[str]) -> str:
    return re.sub(r"[^\n]", " ", found[0])


def code_of(path: str, text: str) -> str:
    """The text, with spaces in place of all that is not to be changed."""
    code = NOT_CODE.sub(blank, text)
    return TYPE_DEFINITION.sub(blank, code) if path.endswith(".h") else code


def closing_parenthesis(code: str, start: int) -> int:
    depth = 1
    for at in range(start, len(code)):
        depth += {"(": 1, ")": -1}.get(code[at], 0)
        if depth == 0:
            return at
    return len(code)


def edits(code: str, text: str) -> Iterator[tuple[str, int, int, str]]:
    for found in re.finditer(r"(?<= )[-+*/%<>=!&|^]+(?=\s)", code):
        for kind, swaps in SWAPS.items():
            if found[0] in swaps:
                yield kind, *found.span(), swaps[found[0]]
    for found in re.finditer(r"(?<![\w.])(0x[0-9a-fA-F]+|\d+)(?=[uUlL]*\b(?!\.))", code):
        value = int(found[0], 16 if "x" in found[0] else 10)
        write = hex if "x" in found[0] else str
        yield "more", *found.span(), write(value + 1)
        if value > 0:
            yield "less", *found.span(), write(value - 1)
    for found in re.finditer(r"\b(true|false)\b", code):
        yield "truth", *found.span(), "false" if found[0] == "true" else "true"
    for found in re.finditer(r"!(?!=)", code):
        yield "not", *found.span(), ""
    for found in re.finditer(r"\b(if|while) \(", code):
        end = closing_parenthesis(code, found.end())
        yield "negate", found.end(), end, f"!({text[found.end() : end]})"
    for found in STATEMENT.finditer(code):
        if found[1].count("{") == found[1].count("}"):
            yield "delete", *found.span(1), ""


def changes_of(path: str, text: str) -> list[Change]:
    return [
        Change(
            path,
            text.count("\n", 0, start) + 1,
            start - text.rfind("\n", 0, start),
            kind,
            start,
            end,
            replacement,
        )
        for kind, start, end, replacement in edits(code_of(path, text), text)
    ]


def surroundings(change: Change, text: str) -> list[range]:
    """The lines of the change's statement, and of its function or table."""
    lines = [line.rstrip() for line in code_of(change.path, text).split("\n")]

    def between(boundary: str) -> range:
        ends = [number for number, line in enumerate(lines, 1) if re.search(boundary, line)]
        first = max((end + 1 for end in ends if end < change.line), default=1)
        return range(
            first, min((end for end in ends if end >= change.line), default=len(lines)) + 1
        )

    return [between(r"[;{}]$"), between(r"^\}|^\S.*;$")]
