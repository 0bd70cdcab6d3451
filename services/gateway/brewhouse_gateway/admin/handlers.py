"""AdminService. Admission has already added each call to the list of admins' acts."""

from dataclasses import dataclass

from brewhouse.internal.v1.gateway_pb2 import StoredAccount
from brewhouse.v1 import admin_pb2 as pb
from brewhouse_gateway.admin.acts import AdminActs
from brewhouse_gateway.admin.members import Members
from brewhouse_gateway.admin.reports import Reports
from brewhouse_gateway.admin.roles import Roles
from brewhouse_gateway.apps.apps import Apps
from brewhouse_gateway.fields import check_length, display_name, id_for_request
from brewhouse_gateway.players.accounts import Accounts, account_view, guest_name
from brewhouse_gateway.players.personal_data import PersonalData
from brewhouse_gateway.reasons import AccountReason
from brewhouse_server.outbox import list_set_aside, retry_set_aside
from brewhouse_server.rpc.calls import Call
from brewhouse_server.rpc.pages import page_size
from brewhouse_server.store import Store

_LONGEST_BAN_REASON = 500
_LONGEST_QUERY = 100


@dataclass(frozen=True)
class AdminHandlers:
    store: Store
    accounts: Accounts
    roles: Roles
    reports: Reports
    acts: AdminActs
    members: Members
    personal_data: PersonalData
    apps: Apps

    async def inspect_player(
        self, request: pb.InspectPlayerRequest, _call: Call
    ) -> pb.InspectPlayerResponse:
        account = await self.accounts.get(request.player_id)
        return pb.InspectPlayerResponse(
            account=account_view(account), owned_app_ids=account.owned_app_ids
        )

    async def list_members(
        self, request: pb.ListMembersRequest, _call: Call
    ) -> pb.ListMembersResponse:
        check_length("query", request.query, 0, _LONGEST_QUERY)
        size = page_size(request.page_size, default=50, most=200)
        found, token = await self.accounts.members.page(request.query, request.page_token, size)
        return pb.ListMembersResponse(accounts=map(account_view, found), next_page_token=token)

    async def invite_member(
        self, request: pb.InviteMemberRequest, call: Call
    ) -> pb.InviteMemberResponse:
        await self.apps.check_exists(request.app_id)
        new = StoredAccount(
            id=id_for_request(f"member/{call.caller.player_id}", request.request_id),
            display_name=display_name(request.display_name or guest_name()),
            app_id=request.app_id,
        )
        code = await self.members.invite(call.caller.player_id, new)
        account = account_view(await self.accounts.get(new.id))
        return pb.InviteMemberResponse(account=account, code=code)

    async def issue_recovery_code(
        self, request: pb.IssueRecoveryCodeRequest, call: Call
    ) -> pb.IssueRecoveryCodeResponse:
        code = await self.members.issue_code(call.caller.player_id, request.player_id)
        return pb.IssueRecoveryCodeResponse(code=code)

    async def export_member(
        self, request: pb.ExportMemberRequest, _call: Call
    ) -> pb.ExportMemberResponse:
        return pb.ExportMemberResponse(document=await self.personal_data.export(request.player_id))

    async def delete_member(
        self, request: pb.DeleteMemberRequest, call: Call
    ) -> pb.DeleteMemberResponse:
        _check_is_another(request.player_id, call)
        stored = await self.accounts.stored.get(request.player_id)
        if not (stored and stored.deleted):
            await self.personal_data.delete((await self.accounts.get(request.player_id)).id)
        return pb.DeleteMemberResponse()

    async def set_role(self, request: pb.SetRoleRequest, call: Call) -> pb.SetRoleResponse:
        _check_is_another(request.player_id, call)
        account = await self.roles.give(request.player_id, request.role)
        return pb.SetRoleResponse(account=account_view(account))

    async def list_staff(self, _request: pb.ListStaffRequest, _call: Call) -> pb.ListStaffResponse:
        return pb.ListStaffResponse(accounts=map(account_view, await self.roles.staff()))

    async def ban_player(self, request: pb.BanPlayerRequest, call: Call) -> pb.BanPlayerResponse:
        _check_is_another(request.player_id, call)
        check_length("reason", request.reason, 1, _LONGEST_BAN_REASON)
        account = await self.members.set_ban(request.player_id, request.reason)
        return pb.BanPlayerResponse(account=account_view(account))

    async def unban_player(
        self, request: pb.UnbanPlayerRequest, _call: Call
    ) -> pb.UnbanPlayerResponse:
        account = await self.members.set_ban(request.player_id, "")
        return pb.UnbanPlayerResponse(account=account_view(account))

    async def reset_player_name(
        self, request: pb.ResetPlayerNameRequest, _call: Call
    ) -> pb.ResetPlayerNameResponse:
        account = await self.members.reset_name(request.player_id)
        return pb.ResetPlayerNameResponse(account=account_view(account))

    async def list_reports(
        self, request: pb.ListReportsRequest, _call: Call
    ) -> pb.ListReportsResponse:
        reports, token = await self.reports.page(request)
        return pb.ListReportsResponse(reports=reports, next_page_token=token)

    async def close_report(
        self, request: pb.CloseReportRequest, _call: Call
    ) -> pb.CloseReportResponse:
        await self.reports.close(request.report_id)
        return pb.CloseReportResponse()

    async def list_admin_acts(
        self, request: pb.ListAdminActsRequest, _call: Call
    ) -> pb.ListAdminActsResponse:
        acts, token = await self.acts.page(request.page_token)
        return pb.ListAdminActsResponse(acts=acts, next_page_token=token)

    async def list_set_aside_messages(
        self, _request: pb.ListSetAsideMessagesRequest, _call: Call
    ) -> pb.ListSetAsideMessagesResponse:
        return pb.ListSetAsideMessagesResponse(
            messages=[
                pb.SetAsideMessage(
                    id=each.id,
                    outbox=each.outbox,
                    group=each.group,
                    problem=each.problem,
                    time_ms=each.time_ms,
                )
                for each in await list_set_aside(self.store)
            ]
        )

    async def retry_set_aside_message(
        self, request: pb.RetrySetAsideMessageRequest, _call: Call
    ) -> pb.RetrySetAsideMessageResponse:
        if not await retry_set_aside(self.store, request.message_id):
            raise AccountReason.MESSAGE_NOT_SET_ASIDE.error("No message with that id is set aside.")
        return pb.RetrySetAsideMessageResponse()


def _check_is_another(player_id: str, call: Call) -> None:
    if player_id == call.caller.player_id:
        raise AccountReason.NOT_ON_YOURSELF.error("An admin can't lock themselves out.")
