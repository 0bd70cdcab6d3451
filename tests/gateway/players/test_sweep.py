from unittest import mock

from brewhouse.ids import new_id
from brewhouse.internal.v1.gateway_pb2 import StoredAccount
from brewhouse_gateway.players.accounts import Accounts
from brewhouse_gateway.players.sweep import sweep_accounts
from brewhouse_server.reasons import CommonReason


async def test_a_sweep_outlasts_a_short_outage_and_is_made_once_a_day(store, monkeypatch):
    monkeypatch.setattr("brewhouse_gateway.players.sweep._RETRY_SECONDS", 0)
    await Accounts(store).add(account := StoredAccount(id=new_id()))
    visit = mock.AsyncMock(side_effect=[CommonReason.SERVICE_UNAVAILABLE.error("Away."), None])
    for _ in range(2):
        await sweep_accounts(store, "test", visit)
    assert visit.await_args_list == [mock.call(account)] * 2
