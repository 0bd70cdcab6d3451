"""NoticeService."""

from brewhouse.v1.notice_pb2 import Notice, WatchNoticesRequest, WatchNoticesResponse
from brewhouse_gateway.auth.admitted_call import AdmittedCall
from brewhouse_gateway.notices.inboxes import Inboxes
from brewhouse_server.rpc.heartbeat import Heartbeat


class NoticeHandlers:
    def __init__(self, inboxes: Inboxes) -> None:
        self._inboxes = inboxes

    async def watch_notices(self, request: WatchNoticesRequest, call: AdmittedCall) -> None:
        player_id, heartbeat = call.caller.player_id, Heartbeat()
        scope = call.credential.only_tournament_id
        cursor, gap = await self._inboxes.resume(player_id, request.after_cursor, request.only_new)
        with self._inboxes.listen(player_id) as arrival:
            await heartbeat.reply(call, WatchNoticesResponse(cursor=cursor, gap=gap))
            while True:
                await heartbeat.wait(arrival)
                for position, notice in await self._inboxes.read(player_id, cursor):
                    cursor = position
                    shown = notice if _may_show(notice, scope) else None
                    await heartbeat.reply(call, WatchNoticesResponse(notice=shown, cursor=cursor))
                if heartbeat.due:
                    await heartbeat.reply(call, WatchNoticesResponse(cursor=cursor))


def _may_show(notice: Notice, only_tournament_id: str) -> bool:
    """A judge can issue an entry code, so its device may see nothing outside the tournament."""
    kind = notice.WhichOneof("kind")
    if not only_tournament_id or kind is None:
        return True
    return getattr(getattr(notice, kind), "tournament_id", "") == only_tournament_id
