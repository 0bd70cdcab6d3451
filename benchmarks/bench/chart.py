"""Draws the chart of docs/performance.md from the benchmark's results."""

from collections.abc import Iterator

from benchmarks.bench.runs import Figures

_ROWS = {
    "play": "Brewhouse, Play stream",
    "socket": "Brewhouse, WebSocket",
    "unary": "Brewhouse, unary gRPC",
    "json": "Brewhouse, JSON",
    "peer_memory": "boardgame.io, in memory",
    "peer_postgres": "boardgame.io, PostgreSQL",
}
_PANELS = {
    "moves_per_second": ("Moves a second", "more is better"),
    "cpu_us_per_move": ("Server CPU a move, µs", "less is better"),
    "bytes_per_client_move": ("Bytes to a player a move", "less is better"),
}
_LEFT, _PANEL, _BAR, _TOP, _ROW = 210, 235, 170, 78, 30
_OURS, _PEER, _INK = "#1f7a5c", "#9aa3ad", "#1f2328"


def chart(flat_out: Figures) -> str:
    width, height = _LEFT + _PANEL * len(_PANELS), _TOP + _ROW * len(_ROWS) + 36
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" role="img" '
        f'font-family="system-ui, sans-serif" font-size="13" fill="{_INK}">',
        "<title>Brewhouse and boardgame.io, with 50 games at once as fast as they go</title>",
        f'<rect width="{width}" height="{height}" fill="#fff"/>',
    ]
    for row, label in enumerate(_ROWS.values()):
        lines.append(_text(_LEFT - 12, _TOP + row * _ROW, label, 'text-anchor="end"'))
    for column, (figure, titles) in enumerate(_PANELS.items()):
        spreads = {name: flat_out[name][figure] for name in _ROWS}
        lines += _panel(_LEFT + column * _PANEL, titles, spreads)
    note = "Bars are medians, and lines span the runs. Only the in-memory peer is not durable."
    return "\n".join([*lines, _text(_LEFT, height - 18, note, 'fill="#59636e"'), "</svg>\n"])


def _panel(left: int, titles: tuple[str, str], spreads: Figures) -> Iterator[str]:
    yield _text(left, 28, titles[0], 'font-weight="600"')
    yield _text(left, 46, titles[1], 'fill="#59636e"')
    scale = _BAR / max(spread["max"] for spread in spreads.values())
    for row, (name, spread) in enumerate(spreads.items()):
        y, colour = _TOP + row * _ROW, _PEER if name.startswith("peer") else _OURS
        low, median, high = (spread[key] * scale for key in ("min", "median", "max"))
        yield f'<rect x="{left}" y="{y - 14}" width="{median:.1f}" height="19" fill="{colour}"/>'
        yield f'<path d="M{left + low:.1f} {y - 4.5}H{left + high:.1f}" stroke="{_INK}"/>'
        yield _text(left + high + 6, y, f"{spread['median']:,.0f}")


def _text(x: float, y: float, words: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {attributes}>{words}</text>'
