"""Sends news to the gateway, which turns it into players' notices."""

from collections.abc import Iterable

from brewhouse.internal.v1.matchmaking_pb2 import MatchmakingNews
from brewhouse_server.outbox import MATCHMAKING_OUTBOX
from brewhouse_server.store import Store
from brewhouse_server.store.transaction import Transaction


def post(transaction: Transaction, news: MatchmakingNews) -> None:
    """Sends the news if and when the transaction commits."""
    transaction.write("XADD", MATCHMAKING_OUTBOX.streams[0], "*", "m", news.SerializeToString())
    transaction.announce(MATCHMAKING_OUTBOX.channel)


async def send(store: Store, news: Iterable[MatchmakingNews]) -> None:
    """Sends all of the news or none. The gateway drops any whose id it has seen."""
    transaction = Transaction(store)
    for item in news:
        post(transaction, item)
    await transaction.commit()
