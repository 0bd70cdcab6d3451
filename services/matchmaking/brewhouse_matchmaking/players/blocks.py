"""Who has blocked whom, and BlockService."""

import asyncio
from collections.abc import Sequence

from brewhouse.v1 import block_pb2
from brewhouse_matchmaking import keys
from brewhouse_matchmaking.arguments import checked_player_id
from brewhouse_matchmaking.reasons import BlockReason
from brewhouse_server.reasons import CommonReason
from brewhouse_server.rpc.calls import Call
from brewhouse_server.store import Script, Store

MOST_BLOCKS = 1000

_BLOCK = Script.beside(__file__, "block.lua")


class Blocks:
    def __init__(self, store: Store) -> None:
        self._store = store

    async def add(self, player_id: str, other_id: str) -> None:
        touched = [keys.blocks(player_id), keys.BLOCKERS]
        if not await self._store.run(_BLOCK, touched, [player_id, other_id, MOST_BLOCKS]):
            message = f"You can block at most {MOST_BLOCKS:,} players."
            raise BlockReason.TOO_MANY_BLOCKS.error(message)

    async def remove(self, player_id: str, other_id: str) -> None:
        await self._store.call("SREM", keys.blocks(player_id), other_id)

    async def erase(self, player_id: str) -> None:
        await self._store.call("DEL", keys.blocks(player_id))
        await self._store.call("SREM", keys.BLOCKERS, player_id)

    async def has_blocked(self, player_id: str, other_id: str) -> bool:
        return bool(await self._store.call("SISMEMBER", keys.blocks(player_id), other_id))

    async def of(self, player_id: str) -> set[str]:
        members = await self._store.call("SMEMBERS", keys.blocks(player_id))
        return {member.decode() for member in members}

    async def of_each(self, player_ids: Sequence[str]) -> dict[str, set[str]]:
        """Leaves out the many players who have never blocked anybody."""
        flags = await self._store.call("SMISMEMBER", keys.BLOCKERS, *player_ids)
        blockers = [player for player, flag in zip(player_ids, flags, strict=True) if flag]
        return dict(zip(blockers, await asyncio.gather(*map(self.of, blockers)), strict=True))


class BlockHandlers:
    def __init__(self, blocks: Blocks) -> None:
        self._blocks = blocks

    async def block_player(
        self, request: block_pb2.BlockPlayerRequest, call: Call
    ) -> block_pb2.BlockPlayerResponse:
        if request.player_id == call.caller.player_id:
            raise CommonReason.BAD_REQUEST.error("You can't block yourself.")
        await self._blocks.add(call.caller.player_id, checked_player_id(request.player_id))
        return block_pb2.BlockPlayerResponse()

    async def unblock_player(
        self, request: block_pb2.UnblockPlayerRequest, call: Call
    ) -> block_pb2.UnblockPlayerResponse:
        await self._blocks.remove(call.caller.player_id, checked_player_id(request.player_id))
        return block_pb2.UnblockPlayerResponse()

    async def list_blocked_players(
        self, request: block_pb2.ListBlockedPlayersRequest, call: Call
    ) -> block_pb2.ListBlockedPlayersResponse:
        blocked = await self._blocks.of(call.caller.player_id)
        return block_pb2.ListBlockedPlayersResponse(player_ids=sorted(blocked))
