from brewhouse.tournament.state import Phase, Status
from tests.tournament.desk import KNOCKOUT, Desk


def seated(round_):
    return [sorted(table.entrants) for table in round_.tables]


def test_seeds_are_spread_so_that_the_best_meet_last():
    desk = Desk(16, format=KNOCKOUT).start().play()
    first, _, final = desk.state.rounds
    assert seated(first) == [[1, 8, 9, 16], [2, 7, 10, 15], [3, 6, 11, 14], [4, 5, 12, 13]]
    assert seated(final) == [[1, 2, 3, 4]]
    assert desk.ranking()[:6] == [(1, 1), (2, 2), (3, 3), (4, 4), (5, 5), (5, 6)]


def test_at_tables_of_two_the_best_seeds_have_byes_in_the_first_round_only():
    desk = Desk(6, format=KNOCKOUT, table_size=2).start().play()
    assert [round_.byes for round_ in desk.state.rounds] == [[1, 2], [], []]


def test_a_tie_at_the_line_goes_to_the_better_seed():
    desk = Desk(8, format=KNOCKOUT).start()
    first, second = desk.pair().tables
    desk.set_result(first, {8: 1, 5: 2, 4: 2, 1: 4})
    desk.set_result(second, {2: 1, 3: 1, 6: 1, 7: 1})
    assert seated(desk.pair()) == [[2, 3, 4, 8]]
    assert desk.state.entrant(5).status is Status.ELIMINATED


def test_neither_a_no_show_nor_a_disqualified_player_goes_on():
    desk = Desk(8, format=KNOCKOUT).start()
    first, second = desk.pair().tables
    desk.set_result(first, {8: 1, 5: 0, 4: 0, 1: 0})
    desk.set_result(second, {2: 1, 3: 2, 6: 3, 7: 4})
    desk.rule(disqualify=2)
    assert seated(desk.pair()) == [[3, 6, 8]]


def test_a_top_cut_takes_the_best_who_are_still_playing_and_its_final_decides():
    desk = Desk(12, rounds=2, top_cut=4).start()
    for _ in range(2):
        desk.pair()
        desk.settle()
    leader, *next_best = [number for _, number in desk.ranking()[:5]]
    desk.rule(drop=leader)
    assert seated(desk.pair()) == [sorted(next_best)]
    desk.settle(lambda number: -next_best.index(number))
    assert desk.pair() is None
    assert desk.state.phase is Phase.FINISHED
    assert desk.ranking()[:5] == list(enumerate([*reversed(next_best), leader], 1))
