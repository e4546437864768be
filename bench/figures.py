"""What a case measures, and the targets that its figures meet or miss."""

import math
from dataclasses import dataclass
from statistics import geometric_mean

MEAN = "geometric mean"


@dataclass(frozen=True)
class Figure:
    value: float
    unit: str
    least: float = -math.inf
    most: float = math.inf
    # The least geometric mean of its column. A figure without one is left out of that mean.
    least_mean: float | None = None

    def __str__(self) -> str:
        return written(self.value, self.unit)

    def missed(self) -> str | None:
        """The target, if it is missed."""
        if self.value < self.least:
            return f"at least {written(self.least, self.unit)}"
        return f"at most {written(self.most, self.unit)}" if self.value > self.most else None


# A case's figures under their headings, and a suite's rows under the names of their cases.
Row = dict[str, Figure]
Table = dict[str, Row]


def written(value: float, unit: str) -> str:
    decimals = 0 if abs(value) >= 20 else 1 if abs(value) >= 2 or unit == "%" else 2
    return f"{value:,.{decimals}f}{unit if unit in 'x%' else ' ' + unit}"


def ms(value: float, most: float = math.inf) -> Figure:
    return Figure(value, "ms", most=most)


def means(table: Table) -> Row:
    columns: dict[str, list[Figure]] = {}
    for row in table.values():
        for heading, figure in row.items():
            if figure.least_mean is not None:
                columns.setdefault(heading, []).append(figure)
    return {
        heading: Figure(geometric_mean(each.value for each in column), column[0].unit, column[0].least_mean or 0)
        for heading, column in columns.items()
        if len(column) > 1
    }


def line(row: Row) -> str:
    cells = (f"{heading}: {figure}{' MISSED' if figure.missed() else ''}" for heading, figure in row.items())
    return " | ".join(cells)
