"""Signs a device in with a tournament's entry code."""

from brewhouse.internal.v1.gateway_pb2 import StoredAccount
from brewhouse.internal.v1.tournament_codes_pb2 import (
    SpendEntryCodeRequest,
    SpendEntryCodeResponse,
)
from brewhouse.runtime.peers import Peer
from brewhouse.v1.player_pb2 import ROLE_PLAYER
from brewhouse_gateway.players.accounts import Accounts
from brewhouse_gateway.players.devices import Devices, Tokens
from brewhouse_gateway.reasons import AccountReason


class EntryCodes:
    """Judges issue codes, so a code hands over a whole account only if their roster made it."""

    def __init__(self, matchmaking: Peer, accounts: Accounts, devices: Devices) -> None:
        self._matchmaking = matchmaking
        self._accounts = accounts
        self._devices = devices

    async def sign_in(self, code: str, request_id: str, app_id: str) -> tuple[Tokens, str]:
        """The tokens, and the code's tournament."""
        request = SpendEntryCodeRequest(code=code, request_id=request_id)
        entrant = await self._matchmaking.ask(request, SpendEntryCodeResponse)
        tokens = None
        if entrant.from_roster:
            tokens = await self._devices.sign_up(
                StoredAccount(
                    id=entrant.player_id,
                    display_name=entrant.name,
                    app_id=app_id,
                    roster_tournament_id=entrant.tournament_id,
                )
            )
        return tokens or await self._move(entrant, app_id), entrant.tournament_id

    async def _move(self, entrant: SpendEntryCodeResponse, app_id: str) -> Tokens:
        tournament_id = entrant.tournament_id

        def hand_over(account: StoredAccount) -> None:
            if not _belongs_to_roster(account, tournament_id):
                raise AccountReason.ENTRY_CODE_UNUSABLE.error("The account has just changed.")
            account.devices.clear()
            account.app_id = app_id

        def lend(account: StoredAccount) -> None:
            for device_id, device in list(account.devices.items()):
                if device.only_tournament_id == tournament_id:
                    del account.devices[device_id]

        account = await self._accounts.find(entrant.player_id)
        if account is None:
            raise AccountReason.ENTRY_CODE_UNUSABLE.error("That player's account was deleted.")
        if not entrant.has_other_ties and _belongs_to_roster(account, tournament_id):
            return await self._devices.sign_in(account.id, hand_over)
        return await self._devices.sign_in(account.id, lend, only_tournament_id=tournament_id)


def _belongs_to_roster(account: StoredAccount, tournament_id: str) -> bool:
    """Whether that tournament made the account, and its player has not made it their own since."""
    return (
        account.roster_tournament_id == tournament_id
        and account.role == ROLE_PLAYER
        and not (account.identities or account.owned_app_ids)
    )
