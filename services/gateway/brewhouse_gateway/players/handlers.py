"""PlayerService."""

from dataclasses import dataclass

from brewhouse.ids import new_id
from brewhouse.internal.v1.gateway_pb2 import StoredAccount
from brewhouse.v1 import player_pb2 as pb
from brewhouse_gateway.admin.reports import Reports
from brewhouse_gateway.apps.apps import Apps
from brewhouse_gateway.auth.admitted_call import AdmittedCall
from brewhouse_gateway.fields import display_name
from brewhouse_gateway.limits.guesses import guessing
from brewhouse_gateway.limits.rates import Rates
from brewhouse_gateway.players.accounts import (
    DEVICE_CODE,
    RECOVERY_CODE,
    Accounts,
    account_view,
    guest_name,
    player_view,
)
from brewhouse_gateway.players.devices import Devices
from brewhouse_gateway.players.entry_codes import EntryCodes
from brewhouse_gateway.players.handles import Handles
from brewhouse_gateway.players.identities import Identities
from brewhouse_gateway.players.personal_data import PersonalData
from brewhouse_gateway.players.sign_in_codes import SignInCodes
from brewhouse_gateway.players.sign_in_options import SignInOptions
from brewhouse_gateway.reasons import AccountReason, AdmissionReason
from brewhouse_server.reasons import CommonReason
from brewhouse_server.rpc.requests import check_request_id

_LARGEST_BATCH = 200


@dataclass(frozen=True)
class PlayerHandlers:
    accounts: Accounts
    devices: Devices
    identities: Identities
    entry_codes: EntryCodes
    codes: SignInCodes
    options: SignInOptions
    handles: Handles
    personal_data: PersonalData
    reports: Reports
    apps: Apps
    rates: Rates

    async def create_guest(
        self, request: pb.CreateGuestRequest, call: AdmittedCall
    ) -> pb.CreateGuestResponse:
        if self.options.invite_only:
            raise AccountReason.INVITE_ONLY.error(
                "This server is for invited members. Ask an admin for a code to sign in with."
            )
        name = display_name(request.display_name or guest_name())
        await self.apps.check_exists(request.app_id)
        await self.rates.guests.charge(call.address)
        account = StoredAccount(id=new_id(), display_name=name, app_id=request.app_id)
        tokens = await self.devices.sign_up(account)
        assert tokens is not None, "a random id is never taken"
        return pb.CreateGuestResponse(**tokens)

    async def refresh_token(
        self, request: pb.RefreshTokenRequest, _call: AdmittedCall
    ) -> pb.RefreshTokenResponse:
        return pb.RefreshTokenResponse(**await self.devices.refresh(request.refresh_token))

    async def sign_out(self, request: pb.SignOutRequest, call: AdmittedCall) -> pb.SignOutResponse:
        own_id = call.credential.device_id
        device_id = None if request.all_devices else request.device_id or own_id
        if call.credential.only_tournament_id and device_id != own_id:
            raise AdmissionReason.TOURNAMENT_ONLY.error("This device can sign out only itself.")
        await self.devices.sign_out(call.caller.player_id, device_id)
        return pb.SignOutResponse()

    async def create_nonce(
        self, _request: pb.CreateNonceRequest, call: AdmittedCall
    ) -> pb.CreateNonceResponse:
        await self.rates.sign_ins.charge(call.address)
        return pb.CreateNonceResponse(nonce=await self.identities.new_nonce())

    async def link_identity(
        self, request: pb.LinkIdentityRequest, call: AdmittedCall
    ) -> pb.LinkIdentityResponse:
        account = await self.identities.link(call.caller.player_id, request)
        return pb.LinkIdentityResponse(account=_own_view(account, call))

    async def unlink_identity(
        self, request: pb.UnlinkIdentityRequest, call: AdmittedCall
    ) -> pb.UnlinkIdentityResponse:
        account = await self.identities.revoke_and_unlink(call.caller.player_id, request.identity)
        return pb.UnlinkIdentityResponse(account=_own_view(account, call))

    async def sign_in(self, request: pb.SignInRequest, _call: AdmittedCall) -> pb.SignInResponse:
        tokens = await self.identities.sign_in(request)
        return pb.SignInResponse(**tokens)

    async def sign_in_with_entry_code(
        self, request: pb.SignInWithEntryCodeRequest, call: AdmittedCall
    ) -> pb.SignInWithEntryCodeResponse:
        check_request_id(request.request_id)
        await self.apps.check_exists(request.app_id)
        async with guessing(self.rates.sign_ins, call.address):
            tokens, tournament_id = await self.entry_codes.sign_in(
                request.entry_code, request.request_id, request.app_id
            )
        return pb.SignInWithEntryCodeResponse(**tokens, tournament_id=tournament_id)

    async def create_device_code(
        self, _request: pb.CreateDeviceCodeRequest, call: AdmittedCall
    ) -> pb.CreateDeviceCodeResponse:
        await self.rates.codes.charge(call.caller.player_id)
        code = await self.codes.issue(call.caller.player_id, DEVICE_CODE, call.credential.device_id)
        return pb.CreateDeviceCodeResponse(code=code)

    async def create_recovery_code(
        self, _request: pb.CreateRecoveryCodeRequest, call: AdmittedCall
    ) -> pb.CreateRecoveryCodeResponse:
        await self.rates.codes.charge(call.caller.player_id)
        code = await self.codes.issue(call.caller.player_id, RECOVERY_CODE)
        return pb.CreateRecoveryCodeResponse(code=code)

    async def sign_in_with_code(
        self, request: pb.SignInWithCodeRequest, call: AdmittedCall
    ) -> pb.SignInWithCodeResponse:
        check_request_id(request.request_id)
        async with guessing(self.rates.code_guesses, call.address):
            tokens = await self.codes.sign_in(request.code, request.request_id)
        return pb.SignInWithCodeResponse(**tokens)

    async def get_sign_in_options(
        self, _request: pb.GetSignInOptionsRequest, _call: AdmittedCall
    ) -> pb.GetSignInOptionsResponse:
        return await self.options.describe()

    async def get_account(
        self, _request: pb.GetAccountRequest, call: AdmittedCall
    ) -> pb.GetAccountResponse:
        account = await self.accounts.get(call.caller.player_id)
        return pb.GetAccountResponse(account=_own_view(account, call))

    async def batch_get_players(
        self, request: pb.BatchGetPlayersRequest, _call: AdmittedCall
    ) -> pb.BatchGetPlayersResponse:
        if len(request.player_ids) > _LARGEST_BATCH:
            raise CommonReason.BAD_REQUEST.error(
                f"Ask for at most {_LARGEST_BATCH} players at once."
            )
        found = await self.accounts.find_many(request.player_ids)
        return pb.BatchGetPlayersResponse(players=map(player_view, found))

    async def rename_player(
        self, request: pb.RenamePlayerRequest, call: AdmittedCall
    ) -> pb.RenamePlayerResponse:
        name = display_name(request.display_name)
        account = await self.accounts.rename(call.caller.player_id, name)
        return pb.RenamePlayerResponse(player=player_view(account))

    async def set_handle(
        self, request: pb.SetHandleRequest, call: AdmittedCall
    ) -> pb.SetHandleResponse:
        account = await self.handles.set(call.caller.player_id, request.handle)
        return pb.SetHandleResponse(player=player_view(account))

    async def find_player(
        self, request: pb.FindPlayerRequest, _call: AdmittedCall
    ) -> pb.FindPlayerResponse:
        return pb.FindPlayerResponse(player=player_view(await self.handles.find(request.handle)))

    async def report_player(
        self, request: pb.ReportPlayerRequest, call: AdmittedCall
    ) -> pb.ReportPlayerResponse:
        await self.rates.reports.charge(call.caller.player_id)
        report_id = await self.reports.file(call.caller.player_id, request)
        return pb.ReportPlayerResponse(report_id=report_id)

    async def export_my_data(
        self, _request: pb.ExportMyDataRequest, call: AdmittedCall
    ) -> pb.ExportMyDataResponse:
        await self.rates.exports.charge(call.caller.player_id)
        document = await self.personal_data.export(call.caller.player_id)
        return pb.ExportMyDataResponse(document=document)

    async def delete_account(
        self, _request: pb.DeleteAccountRequest, call: AdmittedCall
    ) -> pb.DeleteAccountResponse:
        await self.personal_data.delete(call.caller.player_id)
        return pb.DeleteAccountResponse()


def _own_view(account: StoredAccount, call: AdmittedCall) -> pb.Account:
    view = account_view(account, call.credential.device_id)
    if call.credential.only_tournament_id:
        this_device = [device for device in view.devices if device.current]
        return pb.Account(player=view.player, role=pb.ROLE_PLAYER, devices=this_device)
    return view
