from brewhouse.v1.tournament_log_pb2 import TournamentSettings
from brewhouse.v1.tournament_view_pb2 import Bracket, TournamentRound
from brewhouse_cli.tournament.bracket import bracket_lines
from brewhouse_cli.tournament.display import round_lines

ANN, BO, CY = ({"entrant": n, "name": name} for n, name in enumerate(["Ann", "Bo", "李"], 1))


def test_a_bracket_shows_a_bye_a_series_and_where_each_table_leads():
    series = [BO | {"rank": 2, "game_wins": 1}, CY | {"rank": 1, "game_wins": 2}]
    first = {"matches": [{"seats": series, "round": 1, "table": 1}]}
    bracket = Bracket(stages=[first, {"matches": [{"seats": [ANN, CY]}]}])
    assert bracket_lines(bracket, TournamentSettings(table_size=2, advancing=1)) == [
        "                       ┌ Final ──────┐",
        "                       │ Ann         │",
        "┌ Round 1, table 1 ┐ ┌─│ 李          │",
        "│ 2. Bo      1 won │ │ └─────────────┘",
        "│ 1. 李      2 won │─┘",
        "└──────────────────┘",
    ]


def test_a_series_under_way_shows_the_games_won():
    table = {"number": 1, "seats": [ANN | {"game_wins": 1}, BO], "game_ids": ["a", "b"]}
    assert round_lines(TournamentRound(number=1, tables=[table | {"game_id": "b"}]))[1:] == [
        "Table  No.  Name  Games won  Game",
        "1      1    Ann   1          b     game 2 of the series",
        "       2    Bo    0",
    ]
