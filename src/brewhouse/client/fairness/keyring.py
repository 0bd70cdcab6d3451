"""The server's keys, as this device first saw them."""

import asyncio
from pathlib import Path

from google.protobuf.json_format import MessageToJson, Parse, ParseError

from brewhouse.client.fairness.proof import changing, read_file, write_file
from brewhouse.client.fairness.questions import Ask, Question, Topic
from brewhouse.client.services import Services
from brewhouse.errors import BrewhouseError
from brewhouse.game.signing import is_among, vouched_for
from brewhouse.v1.game_pb2 import ListKeysResponse
from brewhouse.v1.log_pb2 import PublicKey, Signature


class Keyring:
    """It only grows, so that a server can't disown what it has signed by dropping a key."""

    def __init__(self, services: Services, file: Path | None) -> None:
        self._calls = services.game
        self._file = file
        self._keys: list[PublicKey] = []
        self._updating = asyncio.Lock()

    async def kept(self) -> list[PublicKey]:
        async with self._updating:
            if not self._keys:
                self._keys = self._saved()
            if not self._keys:
                self._keep(await self._listed())
            return self._keys

    async def kept_for(self, signature: Signature, ask: Ask) -> list[PublicKey]:
        """With the signature's key too, if a kept one vouches for it, or else the player does."""
        if is_among(await self.kept(), signature):
            return self._keys
        async with self._updating:
            listed = await self._listed()
            new = [key for key in listed if not is_among(self._keys, Signature(key_id=key.id))]
            self._keep([key for key in vouched_for(self._keys, new) if key in new])
            stranger = [key for key in new if is_among([key], signature) and key not in self._keys]
            sentence = (
                "The server signs with a key that none of its earlier ones vouches for. That is so "
                "if it has been set up afresh, or if somebody else has taken its place. Trust it?"
            )
            if stranger and await ask(Question(Topic.NEW_KEY, sentence)):
                self._keep(stranger)
        return self._keys

    async def _listed(self) -> list[PublicKey]:
        return [key for key in (await self._calls.list_keys()).keys if not key.revoked]

    def _saved(self) -> list[PublicKey]:
        try:
            text = read_file(self._file) or "{}"
            return list(Parse(text, ListKeysResponse(), ignore_unknown_fields=True).keys)
        except ParseError as error:
            raise BrewhouseError(f"{self._file} is not a list of keys. Move it away.") from error

    def _keep(self, keys: list[PublicKey]) -> None:
        """Another process may have added to the file meanwhile."""
        with changing(self._file):
            by_value = {key.value: key for key in (*keys, *self._keys, *self._saved())}
            self._keys = list(by_value.values())
            write_file(self._file, MessageToJson(ListKeysResponse(keys=self._keys)))
