"""One run of `brewhouse play`: sign in, take the seat, play, and keep the proof."""

import shlex
from contextlib import suppress

from grpc import StatusCode
from rich.console import Console

from brewhouse.client import CallError, Client
from brewhouse.errors import BrewhouseError
from brewhouse_cli.terminal_game.drafting import Drafting, LeftError
from brewhouse_cli.terminal_game.pieces import plain
from brewhouse_cli.terminal_game.proof import ProofFiles
from brewhouse_cli.terminal_game.saved_draft import SavedDraft
from brewhouse_cli.terminal_game.screen import Screen
from brewhouse_cli.terminal_game.turns import Turns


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


async def sit(client: Client, console: Console, game_id: str, way_back: str, confirm: bool) -> None:
    """Plays a game. `way_back` is said if the person leaves before its end."""
    async with client.play(game_id, include_text=True) as session:
        screen = await Screen.of(console, client, session.game)
        proof_files = ProofFiles(session)
        await proof_files.keep_receipts()
        saved_draft = SavedDraft(proof_files.draft_file)
        drafting = Drafting(session, screen, saved_draft, confirm)
        try:
            with suppress(LeftError):
                await Turns(session, screen, drafting, proof_files.keep_receipts).play()
        finally:
            game = session.game
            out = bool(game.seats and game.seats[game.your_seat].departure_reason)
            if not game.HasField("result"):
                farewell = "The game goes on without you." if out else way_back
                console.line()
                console.print(plain(farewell), soft_wrap=True)
        if not game.HasField("result"):
            return
        saved_draft.discard()
        screen.show_board(game)
        screen.show_result(game)
        report = await proof_files.keep_record(client)
    files = [str(proof_files.record_file), "--receipt", str(proof_files.receipts_file)]
    command = shlex.join(["brewhouse", "verify", *files])
    if not report.sound:
        raise BrewhouseError(f"The game's record does not verify. To see why, run: {command}")
    console.print("The game's record agrees with your receipts. To check it yourself:")
    console.print(plain(f"  {command}"), soft_wrap=True)
