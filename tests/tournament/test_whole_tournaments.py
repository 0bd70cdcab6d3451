import random
from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from brewhouse.tournament.state import Phase, Status
from tests.tournament.desk import KNOCKOUT, LEAGUE, SWISS, Desk


@st.composite
def events(draw):
    size, format_ = draw(st.integers(2, 4)), draw(st.sampled_from([SWISS, LEAGUE, KNOCKOUT]))
    # A league that is too long for its field searches for seconds before it accepts a repeat.
    players = draw(st.integers(2, 40))
    longest = 8 if format_ == SWISS or size == 2 else max(1, players // (2 * size))
    length = {"rounds": draw(st.integers(1, longest)), "top_cut": draw(st.sampled_from([0, 2, 9]))}
    return Desk(
        players,
        format=format_,
        table_size=size,
        advancing=draw(st.integers(1, size - 1)),
        **({} if format_ == KNOCKOUT else length),
    )


def come_and_go(desk, chance):
    for entrant in list(desk.state.entrants):
        if entrant.status is Status.PLAYING and chance.random() < 0.08:
            desk.rule(**{chance.choice(["drop", "drop", "disqualify"]): entrant.number})
        elif entrant.status is Status.DROPPED and not desk.state.cut and chance.random() < 0.3:
            desk.rule(admit={"entrant": entrant.number})
    if not desk.state.cut and chance.random() < 0.3:
        desk.admit_newcomer()


@settings(max_examples=150)
@given(events(), st.integers())
def test_every_event_finishes_and_each_active_player_has_one_seat_or_bye(desk, seed):
    chance, state, byes = random.Random(seed), desk.state, Counter()
    size = state.settings.table_size
    desk.start(chance.randbytes(8))
    while round_ := desk.pair():
        field = state.playing()
        assert sorted(round_.entrants) == field
        sizes = {len(table.entrants) for table in round_.tables}
        if not round_.knockout:
            assert sizes <= {size, max(2, size - 1)} or sizes == {len(field)}
            assert len(round_.byes) == (
                len(field) % 2 if size == 2 else (size, len(field)) == (4, 5)
            )
            seated = set(field) - set(round_.byes)
            assert all(byes[rested] <= byes[other] for rested in round_.byes for other in seated)
        byes.update(round_.byes)
        desk.settle(lambda _: chance.random())
        come_and_go(desk, chance)
        assert round_.number < 40
    assert state.phase is Phase.FINISHED
    assert len(state.rounds) >= state.settings.rounds or len(state.playing()) < 2
