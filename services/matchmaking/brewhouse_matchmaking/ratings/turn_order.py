"""What each place in the turn order is worth."""

WIN_SHARES = {
    2: (0.62, 0.38),
    3: (0.39, 0.305, 0.305),
    4: (0.358, 0.265, 0.202, 0.175),
}
"""By size of table, how often each place wins among equals: "Wins by seat" in docs/balance.md.

The later two of three are pooled, since the measurement can't tell them apart. A result is stored
with its shares, so a change here reaches only the games that end afterwards, even in a rebuild.
"""


def shares_by_seat(first_seat: int, seat_count: int) -> list[float]:
    return [WIN_SHARES[seat_count][(seat - first_seat) % seat_count] for seat in range(seat_count)]
