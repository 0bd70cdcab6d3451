"""Sends news to the gateway, which turns it into players' notices."""

from collections.abc import Iterable
from typing import Any

from brewhouse.ids import new_id
from brewhouse.internal.v1.matchmaking_pb2 import MatchmakingNews
from brewhouse_server.outbox import MATCHMAKING_OUTBOX
from brewhouse_server.store import Store
from brewhouse_server.store.transaction import Transaction


def tell(transaction: Transaction, player_id: str, time_ms: int, **kind: Any) -> None:
    """Sends one kind of news if and when the transaction commits."""
    _post(transaction, MatchmakingNews(id=new_id(), player_id=player_id, time_ms=time_ms, **kind))


async def send(store: Store, news: Iterable[MatchmakingNews]) -> None:
    """Sends all of the news or none. The gateway drops any whose id it has seen."""
    transaction = Transaction(store)
    # What has happened is told even with Redis full, or a tournament would stop at its notices.
    transaction.allow_when_full()
    for item in news:
        _post(transaction, item)
    await transaction.commit()


def _post(transaction: Transaction, news: MatchmakingNews) -> None:
    transaction.write("XADD", MATCHMAKING_OUTBOX.streams[0], "*", "m", news.SerializeToString())
    transaction.announce(MATCHMAKING_OUTBOX.channel)
