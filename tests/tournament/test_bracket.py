from brewhouse.tournament import views
from tests.tournament.desk import KNOCKOUT, Desk


def drawn(desk):
    return [
        [sorted(seat.entrant for seat in match.seats) for match in stage.matches]
        for stage in views.bracket(desk.state, {}).stages
    ]


def test_whoever_beats_a_seed_takes_their_line_of_the_bracket():
    desk = Desk(8, format=KNOCKOUT, table_size=2, third_place=True).start()
    unknown = [[0, 0], [0, 0]]
    assert drawn(desk) == [[[1, 8], [4, 5], [2, 7], [3, 6]], unknown, unknown]
    desk.play(lambda entrant: 9 if entrant == 1 else entrant)
    assert drawn(desk)[1:] == [[[4, 8], [2, 3]], [[2, 4], [3, 8]]]


def test_a_player_with_a_bye_is_drawn_in_the_next_stage_until_they_leave():
    desk = Desk(3, format=KNOCKOUT, table_size=2).start()
    desk.pair()
    assert drawn(desk) == [[[2, 3]], [[0, 1]]]
    desk.rule(drop=1)
    assert drawn(desk) == [[[2, 3]], [[0, 0]]]
