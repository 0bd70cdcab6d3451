"""Creates a tournament, copies one, and edits one."""

from dataclasses import dataclass

from brewhouse.ids import derived_id
from brewhouse.names import checked_name
from brewhouse.terminal import printable
from brewhouse.tournament.pairing import PAIRING_VERSION
from brewhouse.tournament.settings import completed
from brewhouse.tournament.state import FORMAT_VERSION, State
from brewhouse.tournament.updates import edited
from brewhouse.v1.tournament_log_pb2 import TournamentEvent, TournamentSettings
from brewhouse.v1.tournament_pb2 import CreateTournamentRequest, UpdateTournamentRequest
from brewhouse_matchmaking import keys
from brewhouse_matchmaking.engine_client import EngineClient
from brewhouse_matchmaking.listings import line_of
from brewhouse_matchmaking.reasons import TournamentReason, as_api_errors
from brewhouse_matchmaking.timing import MINUTE_MS
from brewhouse_matchmaking.tournaments.actors import Actor, reused_request_id
from brewhouse_matchmaking.tournaments.cache import CachedTournament
from brewhouse_matchmaking.tournaments.repository import TournamentRepository, keep_note
from brewhouse_server.clock import Clock
from brewhouse_server.reasons import CommonReason
from brewhouse_server.rpc.requests import check_request_id
from brewhouse_server.store.transaction import Transaction

_LONGEST_DESCRIPTION = 2000
_TEXTS = ("name", "description")


@dataclass(frozen=True)
class Editing:
    tournaments: TournamentRepository
    engine: EngineClient
    clock: Clock

    async def create(self, actor: Actor, request: CreateTournamentRequest) -> CachedTournament:
        check_request_id(request.request_id)
        tournament_id = derived_id(f"tournament-of/{actor.id}/{request.request_id}")
        original = await self._original(actor, request) if request.copy_of_tournament_id else None
        asked = _as_copy(request, original) if original else request

        async def decide(
            cached: CachedTournament, transaction: Transaction
        ) -> TournamentEvent | None:
            if cached.entries:
                return None
            by_app = actor.id == actor.app_id
            settings = await self._checked(actor, asked.settings, None, by_app=by_app)
            created = TournamentEvent.Created(
                tournament_id=tournament_id,
                format_version=FORMAT_VERSION,
                pairing_version=PAIRING_VERSION,
                settings=settings,
                name_digest=keep_note(transaction, tournament_id, checked_name(asked.name)),
                description_digest=_describe(transaction, tournament_id, actor, asked.description),
                by_app=by_app,
            )
            event = actor.event(TournamentEvent(created=created))
            line = line_of(self.clock(), tournament_id)
            transaction.write("ZADD", _listing(settings), 0, line)
            transaction.write("ZADD", keys.tournaments_by(actor.id), 0, line)
            return event

        cached = await self.tournaments.append(tournament_id, decide, creating=True)
        for event in _people_of(original.state, actor) if original else ():
            cached = await self._append_once(tournament_id, actor, request.request_id, event)
        return cached

    async def update(self, actor: Actor, request: UpdateTournamentRequest) -> CachedTournament:
        paths = list(request.update_mask.paths)

        async def decide(
            cached: CachedTournament, transaction: Transaction
        ) -> TournamentEvent | None:
            state = cached.state
            actor.need_organiser(state)
            if earlier := actor.earlier(state, request.request_id):
                if not await self._is_repeat(actor, request, earlier, cached):
                    raise reused_request_id()
                return None
            asked = edited(state.settings, request.settings, _settings_in(paths))
            updated = TournamentEvent.Updated(
                settings=await self._checked(
                    actor, asked, state.settings, by_app=bool(state.app_id)
                ),
                name_digest=state.name_digest,
                description_digest=state.description_digest,
            )
            if "name" in paths:
                updated.name_digest = keep_note(transaction, state.id, checked_name(request.name))
            if "description" in paths:
                updated.description_digest = _describe(
                    transaction, state.id, actor, request.description
                )
            if (old := _listing(state.settings)) != (new := _listing(updated.settings)):
                line = await self.tournaments.line_in(old, state)
                transaction.write("ZREM", old, line)
                transaction.write("ZADD", new, 0, line)
            return actor.event(TournamentEvent(updated=updated), request.request_id)

        return await self.tournaments.append(request.tournament_id, decide)

    async def _is_repeat(
        self,
        actor: Actor,
        request: UpdateTournamentRequest,
        earlier: TournamentEvent,
        cached: CachedTournament,
    ) -> bool:
        """Whether the request would change nothing in what the earlier entry left."""
        if not earlier.HasField("updated"):
            return False
        paths, done, texts = list(request.update_mask.paths), earlier.updated, cached.texts
        asked = edited(done.settings, request.settings, _settings_in(paths))
        return (
            await self._checked(actor, asked, done.settings, by_app=False) == done.settings
            and ("name" not in paths or texts.get(done.name_digest) == checked_name(request.name))
            and (
                "description" not in paths
                or texts.get(done.description_digest, "") == _description(request.description)
            )
        )

    async def _checked(
        self,
        actor: Actor,
        asked: TournamentSettings,
        old: TournamentSettings | None,
        *,
        by_app: bool,
    ) -> TournamentSettings:
        if old is None or asked.game != old.game:
            # A judge's result is rated as played, and anyone can register an app.
            if asked.game.rated and by_app and not actor.has_organisers_role:
                raise TournamentReason.TOURNAMENT_FORBIDDEN.error(
                    "An app's tournament can be rated only if the app's owner is an organiser."
                )
            game = await self.engine.checked_settings(asked.game, "")
        else:
            game = old.game
        settings = completed(asked)
        settings.game.CopyFrom(game)
        is_new_time = old is None or asked.start_time_ms != old.start_time_ms
        if is_new_time and 0 < asked.start_time_ms < self.clock() - MINUTE_MS:
            raise CommonReason.BAD_REQUEST.error(
                "That start time has passed. It counts in milliseconds since 1970."
            )
        return settings

    async def _original(self, actor: Actor, request: CreateTournamentRequest) -> CachedTournament:
        original = await self.tournaments.read(request.copy_of_tournament_id)
        actor.need_organiser(original.state)
        if request.settings != TournamentSettings(start_time_ms=request.settings.start_time_ms):
            raise CommonReason.BAD_REQUEST.error(
                "A copy takes only `start_time_ms`. Change the rest with UpdateTournament."
            )
        return original

    async def _append_once(
        self, tournament_id: str, actor: Actor, request_id: str, event: TournamentEvent
    ) -> CachedTournament:
        step_id = derived_id(f"{request_id}/{event.WhichOneof('kind')}")

        async def decide(cached: CachedTournament, _: Transaction) -> TournamentEvent | None:
            return None if actor.earlier(cached.state, step_id) else actor.event(event, step_id)

        return await self.tournaments.append(tournament_id, decide)


def _as_copy(
    request: CreateTournamentRequest, original: CachedTournament
) -> CreateTournamentRequest:
    state, texts = original.state, original.texts
    with as_api_errors():
        settings = edited(state.settings, request.settings, ["start_time_ms"])
    return CreateTournamentRequest(
        name=request.name or texts.get(state.name_digest, ""),
        description=request.description or texts.get(state.description_digest, ""),
        settings=settings,
    )


def _people_of(state: State, actor: Actor) -> list[TournamentEvent]:
    organisers = [
        one for one in (state.organiser_id, *state.co_organiser_ids) if one != state.app_id
    ]
    lists = {
        "organisers_named": [one for one in dict.fromkeys(organisers) if one != actor.id],
        "judges_named": state.judge_ids,
        "invited": sorted(state.invited_ids),
    }
    events = []
    for kind, ids in lists.items():
        if ids:
            events.append(event := TournamentEvent())
            getattr(event, kind).player_ids.extend(ids)
    return events


def _settings_in(paths: list[str]) -> list[str]:
    if wrong := [one for one in paths if one not in _TEXTS and one.split(".")[0] != "settings"]:
        raise CommonReason.BAD_REQUEST.error(f'`update_mask` can\'t name "{wrong[0][:80]}".')
    if not paths:
        raise CommonReason.BAD_REQUEST.error(
            '`update_mask` must say what to change, such as "name".'
        )
    if "settings" in paths:
        return list(TournamentSettings.DESCRIPTOR.fields_by_name)
    return [path.removeprefix("settings.") for path in paths if path not in _TEXTS]


def _describe(transaction: Transaction, tournament_id: str, author: Actor, typed: str) -> bytes:
    if not (text := _description(typed)):
        return b""
    transaction.write("SADD", keys.tournaments_described_by(author.id), tournament_id)
    return keep_note(transaction, tournament_id, text)


def _description(typed: str) -> str:
    lines = typed.strip().replace("\t", " ").splitlines()
    if len(typed) > _LONGEST_DESCRIPTION or any(printable(line) != line for line in lines):
        raise CommonReason.BAD_REQUEST.error(
            f"A description has at most {_LONGEST_DESCRIPTION:,} printable characters."
        )
    return "\n".join(lines)


def _listing(settings: TournamentSettings) -> str:
    return keys.UNLISTED_TOURNAMENTS if settings.unlisted else keys.TOURNAMENTS
