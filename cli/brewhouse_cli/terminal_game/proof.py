"""What a player keeps of a game, to check it afterwards: its receipts, and its record."""

from pathlib import Path
from urllib.parse import quote

from brewhouse.client import Client, GameSession
from brewhouse.errors import BrewhouseError
from brewhouse.files import replacing
from brewhouse.record import KeptReceipt, Report, download_record, read_receipts, verify
from brewhouse_cli.connection import home


class ProofFiles:
    def __init__(self, session: GameSession) -> None:
        self._session = session
        name = quote(session.game.id, safe="")
        # Two people at one machine can sit in the same game.
        seat = session.game.your_seat + 1
        self.receipts_file = home() / "games" / f"{name}.seat-{seat}.receipts.jsonl"
        self.draft_file = home() / "games" / f"{name}.seat-{seat}.draft.json"
        self.record_file = home() / "games" / f"{name}.jsonl"
        self._joining: KeptReceipt | None = None
        # The first receipt of an earlier run has the entropy that the server really took.
        if self.receipts_file.exists():
            self._joining = read_receipts(self.receipts_file)[0]
        elif session.receipts:
            commitment = session.game.seed_commitment
            self._joining = KeptReceipt(session.receipts[0], session.entropy, commitment)

    async def keep_receipts(self) -> list[KeptReceipt]:
        """Saves the joining receipt, and one for the latest view."""
        latest = KeptReceipt(await self._session.keep_receipt())
        kept = [self._joining, latest] if self._joining else [latest]
        _write(self.receipts_file, "".join(each.line() for each in kept).encode())
        return kept

    async def keep_record(self, client: Client) -> Report:
        """Saves a finished game's record, and checks it against the receipts."""
        receipts = await self.keep_receipts()
        record = await download_record(client, self._session.game.id)
        _write(self.record_file, record)
        return verify(record, receipts=receipts)


def _write(file: Path, content: bytes) -> None:
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with replacing(file) as draft:
            draft.write(content)
    except OSError as error:
        raise BrewhouseError(f"Can't write {file}: {error.strerror}.") from error
