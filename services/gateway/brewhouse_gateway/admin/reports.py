"""Players' reports of each other."""

import asyncio

from brewhouse.ids import is_id
from brewhouse.v1.admin_pb2 import ListReportsRequest, Report
from brewhouse.v1.player_pb2 import REPORT_REASON_OTHER, Player, ReportPlayerRequest
from brewhouse_gateway import keys
from brewhouse_gateway.fields import check_length, id_for_request
from brewhouse_gateway.players.accounts import Accounts, player_view
from brewhouse_gateway.players.personal_data import as_json
from brewhouse_gateway.reasons import AccountReason
from brewhouse_server.clock import Clock
from brewhouse_server.reasons import CommonReason
from brewhouse_server.rpc.pages import page_number, page_token
from brewhouse_server.store import Script, Store
from brewhouse_server.store.transaction import Transaction, transact

_FILE = Script.beside(__file__, "file_report.lua")
_REMOVE = Script.beside(__file__, "remove_report.lua")
_PAGE_SIZE = 100
_LONGEST_COMMENT = 1_000


class Reports:
    def __init__(self, store: Store, clock: Clock, accounts: Accounts) -> None:
        self._store = store
        self._clock = clock
        self._accounts = accounts

    async def file(self, reporter_id: str, request: ReportPlayerRequest) -> str:
        """Gives the report's id."""
        check_length("comment", request.comment, 0, _LONGEST_COMMENT)
        if request.game_id and not is_id(request.game_id):
            raise CommonReason.BAD_REQUEST.error("`game_id` is not a game's id.")
        if request.player_id == reporter_id:
            raise AccountReason.NOT_ON_YOURSELF.error("You can't report yourself.")
        report = Report(
            id=id_for_request(f"report/{reporter_id}/{request.player_id}", request.request_id),
            reporter_id=reporter_id,
            player=player_view(await self._accounts.get(request.player_id)),
            reason=request.reason or REPORT_REASON_OTHER,
            comment=request.comment,
            game_id=request.game_id,
            create_time_ms=self._clock(),
        )
        places = [keys.REPORTS, keys.REPORT_COUNTER, *_lists_of(report)]
        await self._store.run(_FILE, places, [report.id, report.SerializeToString()])
        return report.id

    async def page(self, request: ListReportsRequest) -> tuple[list[Report], str]:
        """Oldest first, and the next page's token."""
        key = keys.ALL_REPORTS if request.include_closed else keys.OPEN_REPORTS
        if request.player_id:
            key = keys.reports_about((await self._accounts.get(request.player_id)).id)
        first = page_number(key, request.page_token)
        found = await self._store.call(
            "ZRANGE", key, first, "+inf", "BYSCORE", "LIMIT", 0, _PAGE_SIZE + 1, "WITHSCORES"
        )
        ids, numbers = found[::2], found[1::2]
        token = page_token(key, int(numbers[_PAGE_SIZE])) if len(ids) > _PAGE_SIZE else ""
        return await self._load(ids[:_PAGE_SIZE]), token

    async def close(self, report_id: str) -> None:
        if not (found := await self._load([report_id.encode()])):
            raise AccountReason.REPORT_NOT_FOUND.error("There is no such report.")
        await self._store.call("ZREM", keys.OPEN_REPORTS, report_id)
        if await self._accounts.find(found[0].player.id) is None:
            await self._remove(found[0])

    async def export(self, player_id: str) -> object:
        """Only the player's own words: a report about them would give its reporter away."""
        return [as_json(report) for report in await self._listed(keys.reports_by(player_id))]

    async def erase(self, player_id: str) -> None:
        account = await self._accounts.stored.get(player_id)
        for report in await self._listed(keys.reports_by(player_id)):
            await self._remove(report)
        for report in await self._listed(keys.reports_about(player_id)):
            if account and account.ban_reason and not report.closed:
                await self._keep_nameless(report)
            else:
                await self._remove(report)

    async def _keep_nameless(self, report: Report) -> None:
        """It leaves its subject's list, so that erasing them a second time passes it by."""
        report.player.CopyFrom(Player(id=report.player.id))

        async def decide(transaction: Transaction) -> None:
            transaction.allow_when_full()
            if await transaction.read("HEXISTS", keys.REPORTS, report.id):
                transaction.write("HSET", keys.REPORTS, report.id, report.SerializeToString())
                transaction.write("ZREM", keys.reports_about(report.player.id), report.id)

        await transact(self._store, decide)

    async def _remove(self, report: Report) -> None:
        await self._store.run(_REMOVE, [keys.REPORTS, *_lists_of(report)], [report.id])

    async def _listed(self, key: str) -> list[Report]:
        return await self._load(await self._store.call("ZRANGE", key, 0, -1))

    async def _load(self, ids: list[bytes]) -> list[Report]:
        if not ids:
            return []
        bodies, open_numbers = await asyncio.gather(
            self._store.call("HMGET", keys.REPORTS, *ids),
            self._store.call("ZMSCORE", keys.OPEN_REPORTS, *ids),
        )
        reports = []
        for body, open_number in zip(bodies, open_numbers, strict=True):
            if body is not None:
                reports.append(Report.FromString(body))
                reports[-1].closed = open_number is None
        return reports


def _lists_of(report: Report) -> list[str]:
    by, about = keys.reports_by(report.reporter_id), keys.reports_about(report.player.id)
    return [keys.ALL_REPORTS, keys.OPEN_REPORTS, by, about]
