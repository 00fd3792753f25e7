"""The readers' results as tables and as a chart, and their place in the manual."""

import math
import re
from html import escape
from pathlib import Path

from readers import Result

Row = dict[str, str]
DOCS = Path(__file__).parents[2] / "docs"
LABEL_WIDTH, DECADE_WIDTH, BAR_PITCH, DECADES = 230, 100, 16, 5


def speed(result: Result, name: str) -> float:
    return float(result["speeds"][name]["mb_per_wall_second"]["median"])


def rounded(value: float) -> str:
    return f"{value:.0f}" if value >= 10 else f"{value:.1f}"


def speed_cell(measured: Result | None) -> str:
    if measured is None:
        return "refuses it"
    median, low, high = (measured["mb_per_wall_second"][key] for key in ("median", "min", "max"))
    return rounded(median) + (f" ({rounded(low)}-{rounded(high)})" if low != high else "")


def figures(result: Result) -> Row:
    ours = speed(result, "fxtlint")
    cells = {
        "Bytes per record": f"{result['bytes'] / max(result['records'], 1):.1f}",
        "Instructions per record": f"{result['instructions_per_record']:.1f}",
        "Instructions per record, without AVX2": f"{result['instructions_without_avx2']:.1f}",
        "Peak memory, MiB": f"{result['peak_kib'] / 1024:.1f}",
        "Time over that of cat": f"{speed(result, 'cat') / ours:.1f}",
    }
    for tool in ("zstd", "gzip"):
        ratio = min(ours, speed(result, f"{tool} -dc")) / speed(result, f"fxtlint on {tool}")
        cells[f"Time on {tool} over the slower of its two parts"] = f"{ratio:.2f}"
    cells["Time to recover over time to check"] = f"{ours / speed(result, 'fxttool recover'):.2f}"
    cells["fxttool dump, MB/s of JSON"] = speed_cell(result["dump"])
    return cells


def reader_tables(results: list[Result]) -> list[list[Row]]:
    def table(title: str, columns: list[Row]) -> list[Row]:
        named = list(zip((result["workload"] for result in results), columns, strict=True))
        return [{title: key, **{name: cells[key] for name, cells in named}} for key in columns[0]]

    rates = [{name: speed_cell(one) for name, one in each["speeds"].items()} for each in results]
    return [table("fxtlint", list(map(figures, results))), table("MB/s", rates)]


def chart(results: list[Result]) -> str:
    def text(x: float, y: int, words: str, style: str = "") -> str:
        return f'<text x="{x:.0f}" y="{y}"{style}>{escape(words)}</text>'

    marks, y = [], 50
    for result in results:
        marks.append(text(8, y + 11, result["workload"], ' font-weight="bold"'))
        names = [name for name, measured in result["speeds"].items() if measured]
        for name in sorted(names, key=lambda name: -speed(result, name)):
            width = max(DECADE_WIDTH * math.log10(speed(result, name)), 1)
            fill = 'fill="#1f6feb"' if name.startswith("fxt") else 'fill="#9aa4af"'
            marks += [
                text(LABEL_WIDTH - 6, y + 11, name, ' text-anchor="end"'),
                f'<rect x="{LABEL_WIDTH}" y="{y}" width="{width:.0f}" height="13" {fill}/>',
                text(LABEL_WIDTH + width + 5, y + 11, rounded(speed(result, name))),
            ]
            y += BAR_PITCH
        y += BAR_PITCH
    axis = [text(8, 18, "MB of uncompressed trace per second of wall time, on a logarithmic scale")]
    for decade in range(DECADES):
        x = LABEL_WIDTH + decade * DECADE_WIDTH
        axis.append(f'<path d="M{x} 44V{y - BAR_PITCH}" stroke="#e1e4e8"/>')
        axis.append(text(x, 39, f"{10**decade:,}", ' text-anchor="middle"'))
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{LABEL_WIDTH + DECADES * DECADE_WIDTH}" '
        f'height="{y}" font-family="sans-serif" font-size="12" fill="#24292f">'
    )
    ground = '<rect width="100%" height="100%" fill="#fff"/>'
    return "\n".join([head, ground, *axis, *marks, "</svg>\n"])


def markdown(rows: list[Row]) -> str:
    rule = ["---"] + ["---:"] * (len(rows[0]) - 1)
    lines = [list(rows[0]), rule, *(list(row.values()) for row in rows)]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


def write_section(name: str, text: str) -> None:
    page = DOCS / "performance.md"
    between_marks = rf"(?s)(?<=<!-- {name} -->\n).*(?=<!-- end of {name} -->)"
    page.write_text(re.sub(between_marks, lambda _: f"\n{text}\n", page.read_text()))


def write_docs(results: list[Result]) -> None:
    tables = "\n".join(map(markdown, reader_tables(results)))
    write_section("readers", f"![The speed of each reader on each trace](readers.svg)\n\n{tables}")
    (DOCS / "readers.svg").write_text(chart(results))
