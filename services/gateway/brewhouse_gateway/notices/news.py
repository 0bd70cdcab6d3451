"""Turns the other services' news into notices, one for each player that it concerns."""

from brewhouse.ids import derived_id
from brewhouse.internal.v1.engine_pb2 import GameNews
from brewhouse.internal.v1.matchmaking_pb2 import MatchmakingNews
from brewhouse.v1.notice_pb2 import Notice
from brewhouse_server.telemetry.logging import current_game_id


class UnknownNewsError(Exception):
    """News from a later release. Unless a newer gateway takes it, it is set aside for an admin."""


def from_game_news(message: bytes) -> list[Notice]:
    news = GameNews.FromString(message)
    game = news.game
    current_game_id.set(game.game_id)
    player_ids = [occupant.player_id for occupant in game.occupants if occupant.player_id]
    match kind := news.WhichOneof("kind"):
        case "created":
            told = Notice(
                match_found=Notice.MatchFound(
                    game_id=game.game_id,
                    deadline_time_ms=news.created.deadline_time_ms,
                    tournament_id=game.tournament_id,
                )
            )
        case "reveal_due" | "time_low":
            awaited = getattr(news, kind)
            player_ids, told = list(awaited.player_ids), Notice()
            about = getattr(told, kind)
            about.game_id, about.tournament_id = game.game_id, game.tournament_id
            about.deadline_time_ms = awaited.deadline_time_ms
        case "turn_passed":
            player_ids = [news.turn_passed.player_id]
            told = Notice(
                your_turn=Notice.YourTurn(
                    game_id=game.game_id,
                    version=news.version,
                    deadline_time_ms=news.turn_passed.deadline_time_ms,
                    tournament_id=game.tournament_id,
                )
            )
        case "ended":
            told = Notice(
                game_over=Notice.GameOver(
                    game_id=game.game_id, result=news.ended.result, tournament_id=game.tournament_id
                )
            )
        case None if news.restored or news.shown:
            return []
        case _:
            raise UnknownNewsError(f"Game {game.game_id} has news of an unknown kind.")
    # The time tells apart two entries of one version, before and after a restore.
    source = f"{game.game_id}/{news.version}/{news.time_ms}/{kind}"
    return [_addressed(told, source, player_id, news.time_ms) for player_id in player_ids]


def from_matchmaking_news(message: bytes) -> list[Notice]:
    news = MatchmakingNews.FromString(message)
    if (kind := news.WhichOneof("kind")) is None:
        raise UnknownNewsError(f"Matchmaking's news {news.id} is of an unknown kind.")
    told = Notice(**{kind: getattr(news, kind)})
    if kind == "pairing":
        told.pairing.bye = told.pairing.table == 0
    return [_addressed(told, news.id, news.player_id, news.time_ms)]


def _addressed(told: Notice, source: str, player_id: str, time_ms: int) -> Notice:
    notice = Notice(
        id=derived_id(f"notice/{source}/{player_id}"), player_id=player_id, time_ms=time_ms
    )
    notice.MergeFrom(told)
    return notice
