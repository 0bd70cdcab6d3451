"""AppService."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from google.protobuf.message import Message

from brewhouse.v1 import app_pb2 as pb
from brewhouse_gateway.admin.acts import AdminActs
from brewhouse_gateway.apps.apple_keys import problem_with
from brewhouse_gateway.apps.apps import Apps, app_not_found
from brewhouse_gateway.auth.admitted_call import AdmittedCall
from brewhouse_gateway.fields import display_name, id_for_request
from brewhouse_server.reasons import CommonReason


@dataclass(frozen=True)
class AppHandlers:
    apps: Apps
    acts: AdminActs

    async def register_app(
        self, request: pb.RegisterAppRequest, call: AdmittedCall
    ) -> pb.RegisterAppResponse:
        owner_id = call.caller.player_id
        app, secret_key = await self.apps.register(
            owner_id,
            id_for_request(f"app/{owner_id}", request.request_id),
            display_name(request.display_name),
            request.audiences,
        )
        return pb.RegisterAppResponse(app=app, secret_key=secret_key)

    async def list_apps(
        self, _request: pb.ListAppsRequest, call: AdmittedCall
    ) -> pb.ListAppsResponse:
        apps = await self.apps.owned_by(call.caller.player_id)
        return pb.ListAppsResponse(apps=apps, trusted_issuers=self.apps.trusted_issuers)

    async def update_app(
        self, request: pb.UpdateAppRequest, call: AdmittedCall
    ) -> pb.UpdateAppResponse:
        name = request.display_name and display_name(request.display_name)
        audiences = request.new_audiences.audiences if request.HasField("new_audiences") else None
        async with self._in_charge_of(request.app_id, request, call):
            return pb.UpdateAppResponse(app=await self.apps.update(request.app_id, name, audiences))

    async def create_app_key(
        self, request: pb.CreateAppKeyRequest, call: AdmittedCall
    ) -> pb.CreateAppKeyResponse:
        key_id = id_for_request(f"key/{request.app_id}", request.request_id)
        async with self._in_charge_of(request.app_id, request, call):
            app, secret_key = await self.apps.create_key(request.app_id, key_id)
        key = next(key for key in app.keys if key.id == key_id)
        return pb.CreateAppKeyResponse(key=key, secret_key=secret_key)

    async def revoke_app_key(
        self, request: pb.RevokeAppKeyRequest, call: AdmittedCall
    ) -> pb.RevokeAppKeyResponse:
        async with self._in_charge_of(request.app_id, request, call):
            app = await self.apps.revoke_key(request.app_id, request.key_id)
        return pb.RevokeAppKeyResponse(app=app)

    async def set_apple_key(
        self, request: pb.SetAppleKeyRequest, call: AdmittedCall
    ) -> pb.SetAppleKeyResponse:
        # An admin may not, since the list of admins' acts would keep the key.
        if (await self.apps.get(request.app_id)).owner_id != call.caller.player_id:
            raise app_not_found()
        key = request.key if request.HasField("key") else None
        if key and (problem := problem_with(key)):
            raise CommonReason.BAD_REQUEST.error(problem)
        return pb.SetAppleKeyResponse(app=await self.apps.set_apple_key(request.app_id, key))

    async def get_app(self, _request: pb.GetAppRequest, call: AdmittedCall) -> pb.GetAppResponse:
        return pb.GetAppResponse(app=(await self.apps.get(call.caller.app_id)).app)

    @asynccontextmanager
    async def _in_charge_of(
        self, app_id: str, request: Message, call: AdmittedCall
    ) -> AsyncIterator[None]:
        """Lets the owner through, and an admin, whose call goes on the list of admins' acts."""
        if (await self.apps.get(app_id)).owner_id == call.caller.player_id:
            yield
        elif call.caller.admin:
            async with self.acts.recording(call.caller.player_id, request):
                yield
        else:
            raise app_not_found()
