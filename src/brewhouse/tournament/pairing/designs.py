"""Known constructions of rounds in which nobody meets twice.

Each yields its rounds lazily, over players numbered from 0, with every table full.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from math import prod

from brewhouse.tournament.pairing.fields import Field, is_prime_power, prime_power_factors
from brewhouse.tournament.pairing.layout import Table

Round = list[Table]

# A point of a difference construction: a field element in one of several copies of the field.
_Point = tuple[int, int]
_INFINITY = (0, -1)


def design(players: int, table_size: int) -> Iterator[Round]:
    """The longest repeat-free schedule that we can construct. `table_size` divides `players`."""
    if table_size == 2:
        return _circle(players)
    if table_size == 3 and _is_field_order(players // 3, one_modulo=6):
        return _kirkman_of_three_fields(Field(players // 3))
    if table_size == 3 and players % 2 == 1 and _is_field_order(players // 2, one_modulo=6):
        return _kirkman_of_two_fields(Field(players // 2))
    if table_size == 4 and players % 3 == 1 and _is_field_order(players // 3, one_modulo=4):
        return _moore(Field(players // 3))
    return _transversal(players // table_size, table_size)


def _is_field_order(order: int, *, one_modulo: int) -> bool:
    return order % one_modulo == 1 and is_prime_power(order)


def _circle(players: int) -> Iterator[Round]:
    """The round robin: the last player stays put while the others turn."""
    ring = players - 1
    for turn in range(ring):
        across = [[(turn + step) % ring, (turn - step) % ring] for step in range(1, players // 2)]
        yield [[turn, ring], *across]


def _transversal(tables: int, table_size: int) -> Iterator[Round]:
    """Each table takes one player from each of `table_size` groups; then the groups play within."""
    for shifts in _group_shifts(tables, table_size):
        yield [
            [group * tables + shift(table) for group, shift in enumerate(shifts)]
            for table in range(tables)
        ]
    if tables % table_size == 0:
        for inner in design(tables, table_size):
            yield [
                [group * tables + player for player in table]
                for group in range(table_size)
                for table in inner
            ]


def _group_shifts(tables: int, groups: int) -> Iterator[list[Callable[[int], int]]]:
    """For each round, how each group moves: group g by g times the round, in a suitable ring."""
    orders = prime_power_factors(tables)
    if orders and min(orders) >= groups:
        fields = [Field(order) for order in orders]
        for turn in product(*map(range, orders)):
            yield [_shift_in_fields(fields, turn, group) for group in range(groups)]
    else:
        # Modulo the number of tables, until the fastest group would come full circle.
        for step in range(-(-tables // (groups - 1))):
            yield [_shift_modulo(tables, group * step) for group in range(groups)]


def _shift_modulo(tables: int, by: int) -> Callable[[int], int]:
    return lambda table: (table + by) % tables


def _shift_in_fields(
    fields: Sequence[Field], turn: Sequence[int], group: int
) -> Callable[[int], int]:
    """Addition in a product of fields (MacNeish), with a table's number as its mixed-radix name."""
    places = [prod(field.order for field in fields[:index]) for index in range(len(fields))]
    parts = [(f, f.multiply(t, group), p) for f, t, p in zip(fields, turn, places, strict=True)]
    return lambda table: sum(f.add(table // p % f.order, by) * p for f, by, p in parts)


def _kirkman_of_two_fields(field: Field) -> Iterator[Round]:
    """Ray-Chaudhuri and Wilson's triple system on 2q + 1 points, for q = 6t + 1."""
    t, power = field.order // 6, field.power
    m = next(m for m in range(6 * t) if field.add(power(m), power(m)) == field.add(power(t), 1))
    base = [[(0, 0), (0, 1), _INFINITY]]
    for i in range(t):
        for j in (i, i + 2 * t, i + 4 * t):
            base.append([(power(j), 0), (power(j + t), 0), (power(j + m), 1)])
        base.append([(power(i + m + odd * t), 1) for odd in (1, 3, 5)])
    return _translates(field, base, copies=2)


def _kirkman_of_three_fields(field: Field) -> Iterator[Round]:
    """Ray-Chaudhuri and Wilson's triple system on 3q points, for q = 6t + 1."""
    t, power = field.order // 6, field.power
    across = [[(power(i + 2 * t * copy), copy) for copy in range(3)] for i in range(6 * t)]
    base = [[(0, copy) for copy in range(3)]]
    base += [[(power(i + 2 * t * j), c) for j in range(3)] for i in range(t) for c in range(3)]
    base += [block for i, block in enumerate(across) if i // t % 2 == 1]
    yield from _translates(field, base, copies=3)
    for i, block in enumerate(across):
        if i // t % 2 == 0:
            yield [table for [table] in _translates(field, [block], copies=3)]


def _moore(field: Field) -> Iterator[Round]:
    """Moore's design with blocks of four on 3q + 1 points, for q = 4t + 1."""
    t, power = field.order // 4, field.power
    base = [[(0, 0), (0, 1), (0, 2), _INFINITY]]
    base += [
        [(power(i + j * t), (copy + j % 2) % 3) for j in range(4)]
        for i in range(t)
        for copy in range(3)
    ]
    return _translates(field, base, copies=3)


def _translates(field: Field, base: list[list[_Point]], *, copies: int) -> Iterator[Round]:
    """The base blocks moved by each element of the field in turn."""

    def player(point: _Point, by: int) -> int:
        element, copy = point
        if point == _INFINITY:
            return copies * field.order
        return copy * field.order + field.add(element, by)

    for by in range(field.order):
        yield [[player(point, by) for point in block] for block in base]
