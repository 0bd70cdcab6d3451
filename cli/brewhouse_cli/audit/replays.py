"""A game to replay up to some version, from a record or from a server."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from brewhouse import wire
from brewhouse.client import Client
from brewhouse.errors import BrewhouseError
from brewhouse.game.game import Game
from brewhouse.game.lines import entry_lines
from brewhouse.record import Record, Report, Verdict, read_records, verify_record
from brewhouse.record.correction import Correction, correction_of
from brewhouse.record.download import find_result
from brewhouse.record.verifier import ruleset_of
from brewhouse.v1.board_pb2 import Board, Hand, Text
from brewhouse.v1.game_setup_pb2 import BotLevel
from brewhouse.v1.log_pb2 import Entry
from brewhouse.v1.ruleset_pb2 import Ruleset
from brewhouse_cli.accounts import bot_name, display_names


@dataclass
class Replay:
    game_id: str
    names: list[str]
    lines: list[Sequence[Text]]
    """For each entry up to the version that was asked for."""
    times_ms: list[int]
    ruleset: Ruleset
    board: Board | None
    """None before the deal."""
    hands: Sequence[Hand] = field(default_factory=list)
    your_seat: int | None = None
    correction: Correction | None = None
    problem: str = ""
    """Why a record can't be trusted past its last good entry."""


def from_record(path: Path, game_id: str | None, at: int | None) -> Replay:
    """Only entries that verify are replayed, so a forged record can't show a forged board."""
    record = choose_record(path, game_id)
    report = verify_record(record)
    problem = problem_in(report)
    if not report.version or (at or 0) > report.version:
        raise BrewhouseError(problem or f"The game's last version is {report.version}.")
    entries, ruleset = record.entries[: at or report.version], ruleset_of(record)
    game = Game(entries[0].payload, ruleset)
    for entry in entries[1:]:
        game.apply(entry.payload)
    state = game.state
    # The seed is out once a game is over, so its hands are no longer secret at any version.
    shown = range(len(game.seats) if state.round and report.result else 0)
    return Replay(
        game_id=game.id,
        names=[seat_name(seat.player_id, seat.bot_level) for seat in game.seats],
        lines=[entry_lines(ruleset, entry.content) for entry in entries],
        times_ms=[entry.content.time_ms for entry in entries],
        ruleset=wire.encode_ruleset(ruleset),
        board=wire.encode_board(state) if state.round else None,
        hands=[wire.encode_hand(state, seat) for seat in shown],
        correction=report.correction,
        problem=problem,
    )


async def from_server(client: Client, game_id: str, at: int | None) -> Replay:
    """The game as the signed-in player, or a spectator, may see it."""
    game = (await client.game.get_game(game_id=game_id, at_version=at or 0)).game
    entries: list[Entry] = []
    async for page in client.game.list_entries.pages(game_id=game_id, include_text=True):
        entries += page.entries
    del entries[game.version :]
    names = await display_names(client, (seat.player_id for seat in game.seats))
    finished = await find_result(client, game_id)
    return Replay(
        game_id=game.id,
        names=[names.get(s.player_id) or seat_name(s.player_id, s.bot_level) for s in game.seats],
        lines=[entry.lines for entry in entries],
        times_ms=[entry.content.time_ms for entry in entries],
        ruleset=(await client.game.get_ruleset(hash=game.ruleset_hash)).ruleset,
        board=game.board if game.HasField("board") else None,
        hands=game.hands,
        correction=correction_of(finished) if finished else None,
        your_seat=game.your_seat if game.HasField("your_seat") else None,
    )


def problem_in(report: Report) -> str:
    """A sentence, unless the record is sound or only unfinished."""
    where = f" at version {report.bad_version}" if report.bad_version else ""
    finding = "is not sound" if report.verdict is Verdict.UNSOUND else "can't be checked"
    return report.problem and f"The record {finding}{where}. {report.problem}"


def choose_record(path: Path, game_id: str | None) -> Record:
    records = (record for record in read_records(path) if game_id in (None, record.game_id))
    if (record := next(records, None)) is None:
        raise BrewhouseError(f"{path} has no record of game {game_id}.")
    if game_id is None and next(records, None):
        raise BrewhouseError(f"{path} holds several games. Choose one with --game GAME_ID.")
    return record


def seat_name(player_id: str, bot_level: BotLevel.ValueType) -> str:
    """A log holds no names."""
    return f"Player {player_id[:8]}" if player_id else bot_name(bot_level)
