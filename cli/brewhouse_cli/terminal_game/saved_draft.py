"""Keeps a draft on disk, so that it is still there after leaving and coming back."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

from google.protobuf.json_format import MessageToDict, ParseDict, ParseError

from brewhouse.client import Draft
from brewhouse.files import replacing
from brewhouse.v1.actions_pb2 import Action
from brewhouse.v1.game_pb2 import Game

_FORMAT_VERSION = 1


class SavedDraft:
    def __init__(self, file: Path) -> None:
        self._file = file

    def actions_for(self, game: Game) -> list[Action]:
        """Empty if they were chosen in another position."""
        with suppress(OSError, ValueError, LookupError, TypeError, ParseError):
            saved = json.loads(self._file.read_bytes())
            if (saved["formatVersion"], saved["position"]) == (_FORMAT_VERSION, _position(game)):
                return [ParseDict(action, Action()) for action in saved["actions"]]
        return []

    def save(self, draft: Draft) -> None:
        saved = {
            "formatVersion": _FORMAT_VERSION,
            "position": _position(draft.start),
            "actions": list(map(MessageToDict, draft.actions)),
        }
        # A full disk must not cost the player their turn.
        with suppress(OSError), replacing(self._file) as file:
            file.write(json.dumps(saved).encode())

    def discard(self) -> None:
        self._file.unlink(missing_ok=True)


def _position(game: Game) -> str:
    """Unlike the view's hash, it outlasts a pause, added time or another seat's resigning."""
    pieces = Game(board=game.board, hands=game.hands)
    return hashlib.sha256(pieces.SerializeToString(deterministic=True)).hexdigest()
