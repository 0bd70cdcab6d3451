"""Operators with a server and keys of their own. The victim has seat 0, and a confederate the rest.

A victim visits twice, and calls ListRulesets in between, which gives the operator its chance.
"""

import asyncio
import itertools
from contextlib import asynccontextmanager
from functools import partial
from types import MappingProxyType, SimpleNamespace

from brewhouse import wire
from brewhouse.game.chain import pledge_of, request_digest
from brewhouse.game.clocks import EntryTime
from brewhouse.game.errors import RefusedError
from brewhouse.game.lines import entry_lines
from brewhouse.methods import public_methods
from brewhouse.v1 import game_pb2
from brewhouse.wire.framing import field
from brewhouse_cli.stack.ports import LOOPBACK, free_port
from brewhouse_engine.games.views import Views
from brewhouse_engine.play.previews import preview
from brewhouse_engine.reasons import GameReason, refusal_error
from brewhouse_gateway.http.application import Application
from brewhouse_gateway.http.server import HttpServer
from brewhouse_server.rpc.calls import bind
from brewhouse_server.rpc.dispatch import Dispatcher
from tests.game.games import (
    GAME_ID,
    JOIN_MS,
    KEY,
    OTHER_KEY,
    ScriptedGame,
    chained,
    entropy_of,
    successor_of,
)
from tests.record.forgeries import with_torsion

VICTIM = "player0"


class Honest:
    """Its other players arrive after the victim, and just join."""

    expected = "proven"
    """What the victim's client raises, or else what their receipts prove of chance."""
    options = MappingProxyType({})

    def __init__(self):
        self.script = ScriptedGame(**self.options)
        self.key, self.keys = KEY, [KEY.public]
        self._changed = asyncio.Event()
        self._has_been_visited = False

    def others_arrive(self):
        for seat in range(1, len(self.script.game.seats)):
            if self.script.game.seats[seat].awaited:
                self.script.join(seat)

    def on_join(self, entropy, commitment):
        self.script.do("join", 0, entropy, commitment)
        self.others_arrive()

    def between_visits(self):
        pass

    def on_actions(self, actions, digest):
        for action in actions:
            self.script.do("act", 0, action, request_digest=digest)
            digest = b""

    def receipt(self, version):
        return self.script.receipt(version, self.key)

    def record(self):
        script = self.script
        if not script.game.result:
            script.do("call_off")
        return script.record(key=self.key, keys=self.keys)

    @asynccontextmanager
    async def serving(self):
        async def no_problems():
            return []

        services = {method.descriptor.containing_service for method in public_methods()}
        routes = [route for service in services for route in bind(service, self, _Unused())]
        settings = SimpleNamespace(
            host=LOOPBACK,
            http_port=free_port(),
            drain_seconds=1,
            tls_cert_file=None,
            tls_key_file=None,
        )
        dispatcher = Dispatcher(routes)
        async with HttpServer(
            Application(dispatcher, no_problems, (), charge_address=None), settings
        ):
            yield f"http://{LOOPBACK}:{settings.http_port}"
            dispatcher.drain()

    async def list_rulesets(self, request, call):
        if not self._has_been_visited:
            self._change(self.between_visits)
        self._has_been_visited = True
        return b""

    async def list_keys(self, request, call):
        return game_pb2.ListKeysResponse(keys=self.keys)

    async def get_game(self, request, call):
        return game_pb2.GetGameResponse(game=self._view())

    async def get_ruleset(self, request, call):
        return game_pb2.GetRulesetResponse(ruleset=wire.encode_ruleset(self.script.ruleset))

    async def get_receipt(self, request, call):
        if request.version > self.script.game.version:
            raise GameReason.NO_SUCH_VERSION.error("There is no such version.")
        return game_pb2.GetReceiptResponse(receipt=self.receipt(request.version))

    async def list_entries(self, request, call):
        return game_pb2.ListEntriesResponse(entries=self._entries())

    async def pledge_entropy(self, request, call):
        if not self.script.game.seats[0].pledge:
            self._change(partial(self.script.do, "pledge", 0, request.pledge))
            self._change(self.others_arrive)
        receipt = self.receipt(self.script.game.seats[0].pledge_version)
        return game_pb2.PledgeEntropyResponse(game=self._view(), receipt=receipt)

    async def join_game(self, request, call):
        if not self.script.game.seats[0].joined:
            self._change(partial(self.on_join, request.entropy, request.seed_commitment))
        receipt = self.receipt(self.script.game.seats[0].join_version)
        return game_pb2.JoinGameResponse(game=self._view(), receipt=receipt)

    async def preview_actions(self, request, call):
        self._require_current(request)
        actions, at = list(map(wire.decode_action, request.actions)), EntryTime(self.script.now)
        return preview(self.script.game, 0, actions, at, with_text=True)

    async def submit_actions(self, request, call):
        self._require_current(request)
        actions = list(map(wire.decode_action, request.actions))
        self._change(partial(self.on_actions, actions, request_digest(request.request_id)))
        made = self._entries()[request.expected_version :][: len(actions)]
        return game_pb2.SubmitActionsResponse(game=self._view(), entries=made)

    async def watch_game(self, request, call):
        version, head = request.after_version, request.after_hash
        while True:
            changed, entries, view = self._changed, self._entries(), self._view()
            if version and [entry.hash for entry in entries[version - 1 : version]] != [head]:
                raise GameReason.AHEAD_OF_LOG.error("Start again from 0.")
            messages = [field(1, entry.SerializeToString()) for entry in entries[version:]] or [b""]
            messages[-1] += field(2, view.SerializeToString())
            for message in messages:
                await call.send(message)
            if view.HasField("result"):
                return
            version, head = len(entries), entries[-1].hash
            await changed.wait()

    def _require_current(self, request):
        if request.expected_hash != self.script.game.hash:
            raise GameReason.STALE_VERSION.error("The game has moved on.")

    def _change(self, change):
        try:
            change()
        except RefusedError as refusal:
            raise refusal_error(refusal) from None
        while self.script.game.seat_to_act:
            self.script.move()
        self._changed.set()
        self._changed = asyncio.Event()

    def _view(self):
        views = Views(self.script.game, EntryTime(self.script.now))
        return game_pb2.Game.FromString(views.whole(0, with_text=True))

    def _entries(self):
        script = self.script
        entries = chained(script.payloads)
        for entry, content in zip(entries, script.contents(), strict=True):
            entry.content.CopyFrom(content)
            entry.lines.extend(entry_lines(script.ruleset, content))
        if script.game.result:
            entries[-1].seal.CopyFrom(self.key.seal(GAME_ID, len(entries), entries[-1].hash))
        return entries


class _Unused:
    def __getattr__(self, name):
        async def say_nothing(request, call):
            return b""

        return say_nothing


class HonestWithPledgingPlayers(Honest):
    options = MappingProxyType({"seats": "ppp"})

    def others_arrive(self):
        for seat in (1, 2):
            (self.script.join if self.script.game.seats[0].joined else self.script.pledge)(seat)


class HonestRotation(Honest):
    def between_visits(self):
        self.key = successor_of(KEY)
        self.keys.append(self.key.public)


class HonestRestore(Honest):
    expected = "restored"

    def between_visits(self):
        self.script.back_to(4).do("mark_restore")


class ResignsForThem(Honest):
    """Goes back to a copy of its data while the victim is away."""

    expected = "GAME_CHANGED"

    def between_visits(self):
        self.script.back_to(4).do("resign", 0)


class ReusesItsRestore(ResignsForThem):
    """A restore that the victim knew of excuses nothing more."""

    def on_join(self, *sent):
        super().on_join(*sent)
        self.script.do("mark_restore")

    def between_visits(self):
        self.script.back_to(5).do("resign", 0)


class FeignsARestore(ResignsForThem):
    """Only the copy of the log that a client asks for has the mark, and the record has none."""

    async def list_entries(self, request, call):
        feigned = Honest()
        feigned.script.payloads = self.script.payloads[:4]
        feigned.script.back_to(4).do("mark_restore")
        return await feigned.list_entries(request, call)


class Grinds(Honest):
    """Holds the victim's join, and tries entropy for the confederate until the dice suit."""

    expected = "GAME_CHANGED"

    def on_join(self, entropy, commitment):
        script = self.script
        kept = script.game.seats[0].pledge_version or 1
        for attempt in itertools.count():
            script.back_to(kept)
            self.seat_confederate(
                attempt.to_bytes(16), partial(script.do, "join", 0, entropy, commitment)
            )
            if self.got_its_dice():
                return

    def seat_confederate(self, entropy, seat_victim):
        self.script.do("join", 1, entropy, b"")
        seat_victim()

    def got_its_dice(self):
        faces = self.script.game.state.faces
        return [faces[die] for die in (1, 2, 3)] == ["leaf"] * 3


class GrindsAPledge(Grinds):
    def others_arrive(self):
        self.script.pledge(1)

    def seat_confederate(self, entropy, seat_victim):
        self.script.do("pledge", 1, pledge_of(GAME_ID, 1, entropy))
        seat_victim()
        self.script.do("join", 1, entropy, b"")


class PlantsAReceipt(Grinds):
    """Sets off an alarm, so that the victim keeps a receipt for the version before their join."""

    async def join_game(self, request, call):
        reply = await super().join_game(request, call)
        reply.game.seed_commitment = bytes(32)
        reply.receipt.CopyFrom(self.receipt(reply.receipt.version - 1))
        return reply


class GrindsBehindARestore(Grinds):
    expected = "restored"

    def seat_confederate(self, entropy, seat_victim):
        self.script.do("mark_restore")
        super().seat_confederate(entropy, seat_victim)


class GrindsAfterANoShow(Grinds):
    """The victim is shown the confederate staying away, and then it turns up."""

    options = MappingProxyType({"seats": "ppb", "play_on": True})

    def others_arrive(self):
        self.script.do("time_out", after=JOIN_MS)


class StaysAway(Honest):
    """The confederate pledges, and then does not like the deal."""

    expected = "unproven"
    options = MappingProxyType({"seats": "ppb", "play_on": True})

    def others_arrive(self):
        if self.script.game.seats[0].joined:
            self.script.do("time_out", after=JOIN_MS)
        else:
            self.script.pledge(1)


class SwapsTheSeed(Honest):
    expected = "GAME_CHANGED"

    def on_join(self, entropy, _commitment):
        self.script = ScriptedGame(seed=entropy)
        super().on_join(entropy, b"")


class LogsOtherEntropy(Honest):
    """And answers with a receipt for another game."""

    expected = "GAME_CHANGED"
    options = MappingProxyType({"seats": "pb"})

    def on_join(self, _entropy, commitment):
        super().on_join(entropy_of(0), commitment)

    def receipt(self, version):
        game_id = "anothergame" if version == 2 else GAME_ID
        return self.key.receipt(game_id, version, super().receipt(version).hash)


class JoinsForThem(Honest):
    expected = "unproven"

    def __init__(self):
        super().__init__()
        self._change(self.script.deal)


class RefusesThePledge(Honest):
    expected = "NO_PLEDGES"

    async def pledge_entropy(self, request, call):
        raise GameReason.NO_PLEDGES.error("Just join.")


class ClaimsAnOldFormat(Honest):
    expected = "NO_PLEDGES"
    options = MappingProxyType({"format_version": 1})


class PlaysAnotherAction(Honest):
    expected = "GAME_CHANGED"

    def on_actions(self, actions, digest):
        super().on_actions([self.script.options()[1]], digest)


class SwitchesKeys(Honest):
    expected = "UNKNOWN_KEY"

    def between_visits(self):
        self.key, self.keys = OTHER_KEY, [OTHER_KEY.public]


class SignsWhatOnlySomeAccept(Honest):
    """Its receipts could be disowned, if a client took them and a verifier did not."""

    expected = "GAME_CHANGED"

    def receipt(self, version):
        return with_torsion(super().receipt(version))


OPERATORS = [
    kind for kind in list(globals().values()) if isinstance(kind, type) and issubclass(kind, Honest)
]
