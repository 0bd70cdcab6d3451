"""What each place in the turn order is worth."""

WIN_SHARES = {
    2: (0.55, 0.45),
    3: (0.348, 0.336, 0.316),
    4: (0.293, 0.265, 0.244, 0.198),
}
"""By size of table, how often each place wins among equals: "Wins by seat" in docs/balance.md.

A result is stored with its shares, so a change here reaches only the games that end afterwards,
even in a rebuild.
"""


def shares_by_seat(first_seat: int, seat_count: int) -> list[float]:
    return [WIN_SHARES[seat_count][(seat - first_seat) % seat_count] for seat in range(seat_count)]
