"""Tables for a terminal, in which users' text stays text."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.cells import cell_len
from rich.console import Console, JustifyMethod, RenderableType
from rich.table import Table
from rich.text import Text

from brewhouse.terminal import printable


def table(
    headings: Sequence[str], rows: Iterable[Sequence[str]], justify: JustifyMethod = "right"
) -> Table:
    """The first column is always to the left."""
    made = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for column, heading in enumerate(headings):
        made.add_column(plain(heading), justify=justify if column else "left", overflow="fold")
    for row in rows:
        made.add_row(*map(plain, row))
    return made


def aligned(rows: Iterable[Sequence[str]]) -> list[str]:
    """Lines that are never wrapped or cut, so that an id can be copied."""
    cells = [list(map(printable, row)) for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join(map(padded, row, widths)).rstrip() for row in cells]


def padded(text: str, width: int) -> str:
    return text + " " * (width - cell_len(text))


def plain(text: str, style: str = "") -> Text:
    """A bare string would be read as Rich's markup."""
    return Text(printable(text), style)


def print_apart(parts: Iterable[RenderableType]) -> None:
    console = Console()
    for part in parts:
        console.print(part)
        console.line()
