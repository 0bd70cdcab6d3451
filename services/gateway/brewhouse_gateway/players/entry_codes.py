"""Signs a device in with a tournament's entry code."""

from brewhouse.internal.v1.gateway_pb2 import StoredAccount
from brewhouse.internal.v1.tournament_codes_pb2 import (
    SpendEntryCodeRequest,
    SpendEntryCodeResponse,
)
from brewhouse_gateway.players.accounts import Accounts
from brewhouse_gateway.players.devices import Devices, Tokens
from brewhouse_gateway.reasons import AccountReason
from brewhouse_server.rpc.service_client import ServiceClient


class EntryCodes:
    """Judges issue codes, so only the code that makes an account opens more of it than the seat."""

    def __init__(self, matchmaking: ServiceClient, accounts: Accounts, devices: Devices) -> None:
        self._matchmaking = matchmaking
        self._accounts = accounts
        self._devices = devices

    async def sign_in(self, code: str, request_id: str, app_id: str) -> tuple[Tokens, str]:
        """The tokens, and the code's tournament."""
        request = SpendEntryCodeRequest(code=code, request_id=request_id)
        entrant = await self._matchmaking.ask(request, SpendEntryCodeResponse)
        tokens = await self._sign_up(entrant, app_id) if entrant.from_roster else None
        if tokens is None or entrant.seat_only:
            tokens = await self._add_device(entrant, is_new=tokens is not None)
        return tokens, entrant.tournament_id

    async def _sign_up(self, entrant: SpendEntryCodeResponse, app_id: str) -> Tokens | None:
        account = StoredAccount(
            id=entrant.player_id, display_name=entrant.name, app_id=entrant.app_id or app_id
        )
        return await self._devices.sign_up(account)

    async def _add_device(self, entrant: SpendEntryCodeResponse, *, is_new: bool) -> Tokens:
        """A first code comes here only when its request is repeated, after a lost reply."""

        def replace_lent_devices(account: StoredAccount) -> None:
            for device_id, device in list(account.devices.items()):
                if is_new or device.only_tournament_id == entrant.tournament_id:
                    del account.devices[device_id]

        if await self._accounts.find(entrant.player_id) is None:
            raise AccountReason.ENTRY_CODE_UNUSABLE.error("That player's account was deleted.")
        scoped = entrant.seat_only or not entrant.from_roster
        return await self._devices.sign_in(
            entrant.player_id, replace_lent_devices, entrant.tournament_id if scoped else ""
        )
