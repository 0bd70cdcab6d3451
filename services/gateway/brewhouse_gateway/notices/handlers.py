"""NoticeService."""

from dataclasses import dataclass

from brewhouse.v1 import notice_pb2 as pb
from brewhouse_gateway.auth.admitted_call import AdmittedCall
from brewhouse_gateway.notices.inboxes import Inboxes
from brewhouse_gateway.notices.reading import may_show
from brewhouse_gateway.players.friends import note_online
from brewhouse_gateway.push.subscriptions import PushSubscriptions
from brewhouse_gateway.push.vapid import PushKey
from brewhouse_server.rpc.heartbeat import Heartbeat
from brewhouse_server.store import Store


@dataclass(frozen=True)
class NoticeHandlers:
    store: Store
    inboxes: Inboxes
    subscriptions: PushSubscriptions
    push_key: PushKey

    async def watch_notices(self, request: pb.WatchNoticesRequest, call: AdmittedCall) -> None:
        player_id, heartbeat = call.caller.player_id, Heartbeat()
        scope = call.credential.only_tournament_id
        cursor, gap = await self.inboxes.resume(player_id, request.after_cursor, request.only_new)
        with self.inboxes.listen(player_id) as arrival:
            await note_online(self.store, player_id)
            await heartbeat.reply(call, pb.WatchNoticesResponse(cursor=cursor, gap=gap))
            while True:
                await heartbeat.wait(arrival)
                await note_online(self.store, player_id)
                for position, notice in await self.inboxes.read(player_id, cursor):
                    cursor = position
                    shown = notice if may_show(notice, scope) else None
                    await heartbeat.reply(
                        call, pb.WatchNoticesResponse(notice=shown, cursor=cursor)
                    )
                if heartbeat.due:
                    await heartbeat.reply(call, pb.WatchNoticesResponse(cursor=cursor))

    async def get_push_key(
        self, _request: pb.GetPushKeyRequest, _call: AdmittedCall
    ) -> pb.GetPushKeyResponse:
        return pb.GetPushKeyResponse(public_key=await self.push_key.public())

    async def set_push_subscription(
        self, request: pb.SetPushSubscriptionRequest, call: AdmittedCall
    ) -> pb.SetPushSubscriptionResponse:
        subscription = request.subscription if request.HasField("subscription") else None
        await self.subscriptions.set(call.caller.player_id, call.credential.device_id, subscription)
        return pb.SetPushSubscriptionResponse()
