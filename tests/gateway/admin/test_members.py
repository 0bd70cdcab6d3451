import json

import pytest

from brewhouse.ids import new_id
from brewhouse.v1.player_pb2 import ROLE_ADMIN
from tests.gateway.wire import refused


@pytest.fixture
async def admin(cast):
    return await cast.player(role=ROLE_ADMIN)


async def test_a_closed_server_admits_only_those_whom_an_admin_invites(cast, admin, extra_gateway):
    newcomer, name = cast.client(await extra_gateway(invite_only=True)), new_id()
    assert (await newcomer.player.get_sign_in_options()).invite_only
    with refused("INVITE_ONLY"):
        await newcomer.sign_in_as_guest()
    lost, again = [await admin.admin.invite_member(display_name=name, request_id="r") for _ in "12"]
    with refused("CODE_NOT_FOUND"):
        await newcomer.player.sign_in_with_code(code=lost.code)
    newcomer.adopt(await newcomer.player.sign_in_with_code(code=again.code))
    [member] = (await admin.admin.list_members(query=name)).accounts
    assert member.player.id == newcomer.player_id == lost.account.player.id
    await newcomer.player.delete_account()
    assert name.encode() not in await cast.everything_stored("gateway:*")


async def test_what_an_admin_does_for_a_player_is_on_the_record(cast, admin):
    ada = await cast.player("Ada")
    about = {"player_id": ada.player_id}
    code = (await admin.admin.issue_recovery_code(**about)).code
    exported = json.loads((await admin.admin.export_member(**about)).document)
    assert exported == json.loads((await ada.player.export_my_data()).document)
    assert exported["notices"][0]["recovery_code_issued"] == {"from_player_id": admin.player_id}
    for _ in range(2):
        await admin.admin.delete_member(**about)

    acts = (await admin.admin.list_admin_acts()).acts
    methods = [act.method.split(".")[-1] for act in acts if ada.player_id in act.request]
    assert methods == ["DeleteMember", "DeleteMember", "ExportMember", "IssueRecoveryCode"]
    with refused("CODE_NOT_FOUND"):
        await admin.player.sign_in_with_code(code=code)
    for call in (admin.admin.issue_recovery_code, admin.admin.export_member):
        with refused("PLAYER_NOT_FOUND"):
            await call(**about)
    with refused("PLAYER_NOT_FOUND"):
        await admin.admin.delete_member(player_id=new_id())
