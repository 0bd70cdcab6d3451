import asyncio

from brewhouse.v1.table_pb2 import GetTableRequest, JoinTableRequest
from tests.gateway.limits.test_through_the_gateway import new_address
from tests.gateway.stage import token


async def test_wrong_codes_are_limited_by_address_however_many_guests_send_them(
    cast, extra_gateway, monkeypatch
):
    monkeypatch.setattr("brewhouse_gateway.limits.rates._WRONG_CODES_PER_HOUR", 4)
    wire = (await extra_gateway(rate_limits=True, trusted_proxies=["127.0.0.1"])).wire
    host, *guests = [await cast.player() for _ in range(7)]
    table = (await host.table.create_table(settings={"private": True})).table
    hall = new_address()

    async def reason(request, guest, address=hall):
        return (await wire.ask(request, token(guest), headers=address)).reason

    right = GetTableRequest(invite_code=table.invite_code)
    assert not any([await reason(right, guest) for guest in guests])

    wrong = JoinTableRequest(invite_code="AAAAAA" if table.invite_code != "AAAAAA" else "CCCCCC")
    reasons = await asyncio.gather(*(reason(wrong, guest) for guest in guests))
    assert sorted(reasons) == ["RATE_LIMITED"] * 2 + ["TABLE_NOT_FOUND"] * 4
    assert await reason(right, guests[0]) == "RATE_LIMITED"
    assert not await reason(right, guests[0], new_address())
    assert not await reason(GetTableRequest(table_id=table.id), host)
    await host.table.leave_table(table_id=table.id)
