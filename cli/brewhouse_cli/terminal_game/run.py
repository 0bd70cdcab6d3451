"""One run of `brewhouse play`: sign in, take the seat, play, and keep the proof."""

import shlex
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from grpc import StatusCode
from rich.console import Console

from brewhouse.client import CallError, Client, GameSession, Question
from brewhouse.errors import BrewhouseError
from brewhouse.record import Chance, download_record, verify
from brewhouse.v1.game_pb2 import Game
from brewhouse.v1.game_setup_pb2 import GameSettings
from brewhouse_cli.connection import games_folder
from brewhouse_cli.output import save
from brewhouse_cli.plain_tables import plain
from brewhouse_cli.terminal_game.drafting import Drafting, LeftError
from brewhouse_cli.terminal_game.keyboard import Keyboard
from brewhouse_cli.terminal_game.saved_draft import SavedDraft
from brewhouse_cli.terminal_game.screen import Screen
from brewhouse_cli.terminal_game.turns import Turns

_CHANCE = {
    Chance.PROVEN: "Nobody chose its dice or its cards.",
    Chance.UNPROVEN: "They don't prove that nobody chose its dice.",
    Chance.RESTORED: "It was restored, so its chance is unproven, and it counts for nothing.",
}


class Preferences(NamedTuple):
    confirm: bool
    settings: GameSettings | None
    """With `seat_count`, what the person asked for. None if somebody else set the game up."""
    seat_count: int | None


async def is_signed_in(client: Client) -> bool:
    """False too if the server no longer knows the saved sign-in, as after a fresh start."""
    if client.credential is None:
        return False
    try:
        await client.player.get_account()
    except CallError as error:
        forgotten = error.reason in ("REFRESH_TOKEN_INVALID", "TOKEN_REVOKED")
        if error.code is not StatusCode.UNAUTHENTICATED or not forgotten:
            raise
        return False
    return True


async def sit(
    client: Client, console: Console, game_id: str, way_back: str, preferences: Preferences
) -> None:
    """Plays a game. `way_back` is said if the person leaves before its end."""
    keyboard = Keyboard()

    async def ask(question: Question) -> bool:
        console.print(plain(f"{question.sentence} Type yes or no: "), end="")
        return (await keyboard.line() or "").lower() in ("y", "yes")

    async with client.play(
        game_id,
        include_text=True,
        chosen=preferences.settings,
        seat_count=preferences.seat_count,
        ask=ask,
    ) as session:
        screen = await Screen.of(console, client, session.game)
        await session.keep_receipt()
        name = quote(game_id, safe="")
        draft_file = games_folder() / f"{name}.seat-{session.game.your_seat + 1}.draft.json"
        saved_draft = SavedDraft(draft_file)
        drafting = Drafting(session, screen, keyboard, saved_draft, preferences.confirm)
        try:
            with suppress(LeftError):
                await Turns(session, screen, drafting).play()
        except CallError as error:
            if error.code is not StatusCode.DATA_LOSS:
                _say_farewell(console, session.game, way_back)
            raise
        except BaseException:
            _say_farewell(console, session.game, way_back)
            raise
        game = session.game
        if not game.HasField("result"):
            return _say_farewell(console, game, way_back)
        saved_draft.discard()
        screen.show_board(game)
        screen.show_result(game)
        await session.keep_receipt()
    return await _check_record(client, console, session, games_folder() / f"{name}.jsonl")


def _say_farewell(console: Console, game: Game, way_back: str) -> None:
    out = bool(game.seats and game.seats[game.your_seat].departure_reason)
    console.line()
    console.print(plain("The game goes on without you." if out else way_back), soft_wrap=True)


async def _check_record(client: Client, console: Console, session: GameSession, file: Path) -> None:
    record = await download_record(client, session.game.id)
    save(file, record, private=True)
    report = verify(record, keys=await client.kept_keys(), receipts=session.proof.receipts)
    command = shlex.join(["brewhouse", "verify", str(file), "--receipt", str(session.proof.file)])
    if not report.sound or report.game_id != session.game.id:
        raise BrewhouseError(f"The game's record does not verify. To see why, run: {command}")
    console.print("The game's record agrees with your receipts.")
    if session.game.HasField("board"):
        console.print(_CHANCE[report.chance])
    console.print("To check it yourself:")
    console.print(plain(f"  {command}"), soft_wrap=True)
