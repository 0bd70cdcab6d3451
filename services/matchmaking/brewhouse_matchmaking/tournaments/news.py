"""Whom an entry of a tournament's log concerns, and what they are told."""

from collections.abc import Iterable, Iterator
from typing import Any

from brewhouse.ids import derived_id
from brewhouse.internal.v1.matchmaking_pb2 import MatchmakingNews
from brewhouse.tournament.agenda import is_between_rounds, next_round_time_ms
from brewhouse.tournament.state import EXPECTED, IN_THE_FIELD, Change, Phase, State, Status, Table
from brewhouse.v1.notice_pb2 import Notice
from brewhouse.v1.tournament_log_pb2 import TournamentEvent

_News = Notice.TournamentNews
_Told = tuple[Iterable[str], _News]

_FOR_EVERYONE = {
    "check_in_opened": _News.TOPIC_CHECK_IN_OPEN,
    "started": _News.TOPIC_STARTED,
    "start_missed": _News.TOPIC_START_MISSED,
    "finished": _News.TOPIC_FINISHED,
}


def calls_to(state: State, table: Table) -> list[MatchmakingNews]:
    """For a table whose game has been made."""
    if not table.is_playing or state.phase is not Phase.RUNNING:
        return []
    call = Notice.Pairing(
        tournament_id=state.id, round=table.round, table=table.number, game_id=table.game_id
    )
    staying = [one for one in map(state.entrant, table.entrants) if one.status is Status.PLAYING]
    ids = [one.player_id for one in staying]
    return list(_addressed(state, str(table.opened_version), ids, pairing=call))


def news_of(state: State, event: TournamentEvent) -> Iterator[MatchmakingNews]:
    """Nobody is told of their own act, but for an app, whose backend may have several parts."""
    source = str(event.version)
    change = state.changes[event.version]
    entered = (state.by_player_id[each.player_id] for each in event.entered.newcomers)
    unplaced = [one.player_id for one in entered if one.unasked and one.status is Status.WAITING]
    invitation = Notice.TournamentInvitation(tournament_id=state.id)
    invited = [*event.invited.player_ids, *unplaced]
    yield from _addressed(state, source, invited, tournament_invitation=invitation)
    for number, entrant in _new_byes(state, event, change):
        bye = Notice.Pairing(tournament_id=state.id, round=number)
        yield from _addressed(state, source, [state.entrant(entrant).player_id], pairing=bye)
    for ids, news in _topics(state, event, change):
        news.tournament_id = state.id
        others = [one for one in ids if one != event.actor_id or one == state.app_id]
        about = f"{source}/{news.topic}/{news.round}/{news.table}/{news.entrant}"
        yield from _addressed(state, about, others, tournament_news=news)


def _new_byes(state: State, event: TournamentEvent, change: Change) -> list[tuple[int, int]]:
    """Each round's number and entrant, for a pairing, a reseating or the revert of one."""
    was = state.changes[change.undid] if change.undid else change
    if was.round is None or was.round.number > len(state.rounds):
        return []
    now, kind = state.round(was.round.number), was.ruling and was.ruling.WhichOneof("kind")
    if event.HasField("paired"):
        resting = set(event.paired.byes)
    elif kind == "reseat" and was.ruling:
        resting = set(was.round.byes) ^ set(was.ruling.reseat.byes)
    else:
        resting = set(was.round.byes) if kind == "unpair" and change.undid else set()
    return [(now.number, number) for number in now.byes if number in resting]


def _topics(state: State, event: TournamentEvent, change: Change) -> Iterator[_Told]:
    topic = _FOR_EVERYONE.get(event.WhichOneof("kind") or "")
    if change.ruling and change.ruling.HasField("cancel"):
        topic = _News.TOPIC_CANCELLED
    if event.HasField("updated") and event.updated.settings.start_time_ms != change.start_time_ms:
        topic = _News.TOPIC_RESCHEDULED
    if topic:
        involved = [one for one in state.entrants if one.status in (*EXPECTED, *IN_THE_FIELD)]
        yield [*(one.player_id for one in involved), *state.staff_ids], _News(topic=topic)
    yield from _of_places(state, event, change)
    if change.ruling and change.ruling.HasField("unpair") and change.round:
        players = [state.entrant(number).player_id for number in change.round.entrants]
        yield players, _News(topic=_News.TOPIC_UNPAIRED, round=change.round.number)
    else:
        yield from _of_tables(state, event, change)


def _of_places(state: State, event: TournamentEvent, change: Change) -> Iterator[_Told]:
    arrivals = [state.by_player_id[each.player_id] for each in event.entered.newcomers]
    arrivals += [state.entrant(event.checked_in)] if event.checked_in else []
    for entrant in arrivals:
        if change.phase is Phase.RUNNING and entrant.status in (Status.WAITING, Status.ABSENT):
            yield state.staff_ids, _News(topic=_News.TOPIC_LATECOMER, entrant=entrant.number)
    for number, old in change.entrants.items():
        now = state.entrant(number)
        had, has = old.status in IN_THE_FIELD, now.status in IN_THE_FIELD
        # Those on a roster have no account yet.
        if had != has and not (now.from_roster and event.HasField("entered")):
            topic = _News.TOPIC_PLACE_GIVEN if has else _News.TOPIC_PLACE_LOST
            yield [now.player_id], _News(topic=topic, entrant=number)


def _of_tables(state: State, event: TournamentEvent, change: Change) -> Iterator[_Told]:
    completes = False
    for place, old in change.tables.items():
        if old is None or (now := state.table_at(place)) is None:
            continue
        told, players = [], state.player_ids(now)
        if now.needs_ruling and not old.needs_ruling:
            told.append((state.staff_ids, _News.TOPIC_NEEDS_RULING))
        if now.time_called and not old.time_called:
            told.append((players, _News.TOPIC_TIME_CALLED))
        if event.HasField("ruling") and now.placings != old.placings:
            staff = state.staff_ids if old.placings else []
            told.append(([*players, *staff], _News.TOPIC_RESULT_CHANGED))
        for ids, topic in told:
            yield ids, _News(topic=topic, round=now.round, table=now.number)
        completes |= old.placings is None and event.time_ms == state.last_result_time_ms
    if completes and is_between_rounds(state) and next_round_time_ms(state) is None:
        yield state.staff_ids, _News(topic=_News.TOPIC_ROUND_COMPLETE, round=len(state.rounds))


def _addressed(
    state: State, source: str, ids: Iterable[str], **kind: Any
) -> Iterator[MatchmakingNews]:
    for one in dict.fromkeys(ids):
        news_id = derived_id(f"tournament-news/{state.id}/{source}/{one}")
        yield MatchmakingNews(
            id=news_id, player_id=one, time_ms=state.time_ms, app_id=state.app_id, **kind
        )
