import pytest

from brewhouse.internal.v1.engine_pb2 import GameNews
from brewhouse.internal.v1.matchmaking_pb2 import MatchmakingNews
from brewhouse.v1.game_setup_pb2 import BOT_LEVEL_RANDOM, Occupant
from brewhouse.v1.log_pb2 import Create, Result
from brewhouse_gateway.notices.news import UnknownNewsError, from_game_news, from_matchmaking_news

GAME = Create(
    game_id="game",
    occupants=[
        Occupant(player_id="ada"),
        Occupant(bot_level=BOT_LEVEL_RANDOM),
        Occupant(player_id="bo"),
    ],
)


def notices(version=1, **kind):
    return from_game_news(GameNews(game=GAME, version=version, **kind).SerializeToString())


def test_each_player_but_no_bot_hears_of_a_new_game():
    found = notices(created={"deadline_time_ms": 5})
    assert [notice.player_id for notice in found] == ["ada", "bo"]
    assert {(n.match_found.game_id, n.match_found.deadline_time_ms) for n in found} == {("game", 5)}


def test_only_the_player_to_act_hears_of_a_turn():
    [notice] = notices(7, turn_passed={"player_id": "bo"})
    assert (notice.player_id, notice.your_turn.version) == ("bo", 7)


def test_news_of_a_restore_is_for_tournaments_and_makes_no_notice():
    assert notices(restored=True) == []


def test_the_end_carries_the_result():
    result = Result(seed=b"seed")
    assert [n.game_over.result for n in notices(ended={"result": result})] == [result, result]


def test_repeated_news_has_the_same_ids_and_other_news_has_others():
    turn = {"turn_passed": {"player_id": "bo"}}
    assert notices(**turn) == notices(**turn)
    different = notices(created={}) + notices(**turn) + notices(2, **turn) + notices(ended={})
    assert len({notice.id for notice in different}) == 6


@pytest.mark.parametrize(
    "kind", list(MatchmakingNews.DESCRIPTOR.oneofs_by_name["kind"].fields), ids=lambda f: f.name
)
def test_every_field_of_matchmakings_news_reaches_the_notice(kind):
    names = kind.message_type.fields_by_name
    values = {name: name if f.type == f.TYPE_STRING else f.number for name, f in names.items()}
    values.pop("bye", None)  # The gateway works it out.
    news = MatchmakingNews(id="news", player_id="ada", time_ms=9, **{kind.name: values})
    [notice] = from_matchmaking_news(news.SerializeToString())
    assert (notice.player_id, notice.time_ms) == ("ada", 9)
    assert {name: getattr(getattr(notice, kind.name), name) for name in values} == values


def test_a_pairing_with_no_table_is_a_bye():
    news = MatchmakingNews(pairing={"round": 2})
    assert from_matchmaking_news(news.SerializeToString())[0].pairing.bye


@pytest.mark.parametrize("read", [from_game_news, from_matchmaking_news])
def test_news_of_an_unknown_kind_is_not_dropped(read):
    with pytest.raises(UnknownNewsError):
        read(b"")
