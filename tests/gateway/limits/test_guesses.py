import asyncio

from brewhouse.v1.player_pb2 import ROLE_ORGANISER, SignInWithEntryCodeRequest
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


async def test_only_wrong_entry_codes_count_and_parallel_ones_cannot_pass_the_limit(cast, limited):
    wire, hall = await limited(address_sign_ins_per_hour=3), new_address()
    judge = await cast.player(role=ROLE_ORGANISER)
    cup = (await judge.tournament.create_tournament(name="Cup")).tournament.id
    rows = [{"name": f"Player {number}"} for number in range(8)]
    codes = (await judge.tournament.import_roster(tournament_id=cup, rows=rows)).codes

    async def reason(code):
        request = SignInWithEntryCodeRequest(entry_code=code, request_id=code)
        return (await wire.ask(request, headers=hall)).reason

    assert await reason("AAAA-AAAA-AAAA") == "ENTRY_CODE_NOT_FOUND"
    assert [await reason(each.code) for each in codes] == [""] * 8
    reasons = await asyncio.gather(*(reason("AAAA-AAAA-AAAA") for _ in range(6)))
    assert sorted(reasons) == ["ENTRY_CODE_NOT_FOUND"] * 2 + ["RATE_LIMITED"] * 4
