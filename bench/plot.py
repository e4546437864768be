"""A bar chart of ratios, as SVG."""

from html import escape

from .figures import MEAN, Table

TITLE = "How many times as fast as llvmpipe's unsorted blending pellucid draws the exact picture, with 4 samples"
FONT = 'font-family="sans-serif" font-size="13"'
PANEL, NAMES, BARS, ROW, TOP = 390, 125, 215, 20, 62


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(words)}</text>'


def ratios(panels: dict[str, tuple[Table, str]]) -> str:
    """Each panel shows one column of a table. All have one scale, and a line where both sides are equally fast."""
    scale = BARS / max(row[heading].value for table, heading in panels.values() for row in table.values())
    width, height = PANEL * len(panels), TOP + ROW * max(len(table) for table, _ in panels.values()) + 8
    marks = [f'<rect width="{width}" height="{height}" fill="white"/>', text(12, 22, TITLE)]
    for column, (title, (table, heading)) in enumerate(panels.items()):
        left = column * PANEL + NAMES
        marks.append(text(left, TOP - 10, title, 'font-weight="bold"'))
        for place, (name, row) in enumerate(table.items()):
            y, length = TOP + ROW * place, scale * row[heading].value
            color = "#1b4f7c" if name == MEAN else "#6aa5d8"
            marks.append(f'<rect x="{left}" y="{y}" width="{length:.1f}" height="{ROW - 5}" fill="{color}"/>')
            marks += [
                text(left - 6, y + 12, name, 'text-anchor="end"'),
                text(left + length + 5, y + 12, str(row[heading])),
            ]
        marks.append(f'<path d="M{left + scale:.1f} {TOP}v{ROW * len(table) - 5}" stroke="white"/>')
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" {FONT}>'
    return "\n".join([opening, *marks, "</svg>\n"])
