"""Keeps a tournament from pressing itself on players who never asked for it."""

from dataclasses import dataclass

from brewhouse.internal.v1.matchmaking_pb2 import MatchmakingNews
from brewhouse.tournament.state import State
from brewhouse_matchmaking.players.blocks import Blocks, is_kept_from
from brewhouse_matchmaking.players.offers import Offers
from brewhouse_matchmaking.reasons import OfferReason
from brewhouse_matchmaking.tournaments.actors import Actor
from brewhouse_server.reasons import ApiError
from brewhouse_server.store.transaction import Transaction


@dataclass(frozen=True)
class Consent:
    blocks: Blocks
    offers: Offers

    async def need_for_entry(
        self, transaction: Transaction, state: State, actor: Actor, player_id: str
    ) -> None:
        """Entering another's account is an offer to them. An app speaks for its own players."""
        if actor.id in (player_id, state.app_id):
            return
        try:
            await self.offers.admit(transaction, actor.id, player_id)
        except ApiError as error:
            raise (
                _unwanted() if error.reason == OfferReason.OFFER_UNWANTED.name else error
            ) from None
        if await is_kept_from(transaction, player_id, [actor.id, state.organiser_id]):
            raise _unwanted()

    async def welcome(
        self, state: State, actor_id: str, news: list[MatchmakingNews]
    ) -> list[MatchmakingNews]:
        """Whoever has blocked the actor or the organiser hears only of an event that they chose."""
        entrants = ((item.player_id, state.by_player_id.get(item.player_id)) for item in news)
        unasked = {one for one, entrant in entrants if entrant is None or entrant.unasked}
        unasked.discard(state.organiser_id)
        blocked = await self.blocks.of_each(list(unasked)) if unasked else {}
        senders = {actor_id, state.organiser_id}
        return [item for item in news if senders.isdisjoint(blocked.get(item.player_id, ()))]


def _unwanted() -> ApiError:
    """The same for a block as for an invite policy."""
    return OfferReason.OFFER_UNWANTED.error("That player must register from their own account.")
