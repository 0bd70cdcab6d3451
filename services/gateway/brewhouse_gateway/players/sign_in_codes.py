"""Codes that a person types to sign a device in: from another device, from paper, or an admin's."""

from dataclasses import dataclass

from brewhouse.internal.v1.gateway_pb2 import StoredAccount, StoredCode
from brewhouse_gateway import keys, metrics
from brewhouse_gateway.hashed_secrets import secret_hash
from brewhouse_gateway.players.accounts import ADMIN_CODE, DEVICE_CODE, RECOVERY_CODE, Accounts
from brewhouse_gateway.players.devices import SIGN_IN_REPEAT_MS, Devices, Tokens
from brewhouse_gateway.players.unique_keys import owner_of
from brewhouse_gateway.reasons import AccountReason
from brewhouse_server.clock import DAY_MS, Clock
from brewhouse_server.journal.secrets import fingerprint
from brewhouse_server.reasons import ApiError
from brewhouse_server.store import Store
from brewhouse_server.typed_codes import in_fours, new_code, read_code

# 58 bits for ten minutes. The others have 97, enough to outlast a search of a stolen backup.
_LENGTHS = {DEVICE_CODE: 12, RECOVERY_CODE: 20, ADMIN_CODE: 20}
_LIFE_MS = {DEVICE_CODE: 600_000, ADMIN_CODE: 7 * DAY_MS}


@dataclass(frozen=True)
class SignInCodes:
    """A code is used up in the same write to the account that adds its device."""

    store: Store
    clock: Clock
    accounts: Accounts
    devices: Devices

    async def issue(self, player_id: str, kind: str, device_id: str = "") -> str:
        return await issue_code(self.store, self.clock(), player_id, kind, device_id)

    async def sign_in(self, typed: str, request_id: str) -> Tokens:
        digest = secret_hash(read_code(typed, *_LENGTHS.values()) or "").hex()
        account = await self.accounts.find(await owner_of(self.store, keys.code(digest)))
        if account is None:
            raise _wrong_code()
        spent: set[str] = set()

        def spend(account: StoredAccount) -> None:
            kind = next((kind for kind, code in account.codes.items() if code.hash == digest), "")
            if not kind or not is_live(account, account.codes[kind], self.clock()):
                raise _wrong_code()
            del account.codes[kind]
            spent.add(kind)

        tokens = await self.devices.sign_in_once(account.id, f"{digest}/{request_id}", spend)
        for kind in spent:
            metrics.CODE_SIGN_INS.labels(kind).inc()
            await self.store.call("PEXPIRE", keys.code(digest), SIGN_IN_REPEAT_MS)
        return tokens

    async def end_again(self, player_id: str, mark: str) -> None:
        """Ends a code that a restore has brought back."""

        def edit(account: StoredAccount) -> None:
            for kind, code in list(account.codes.items()):
                if fingerprint(code.hash) == mark:
                    del account.codes[kind]

        await self.accounts.change(player_id, edit)

    async def erase(self, account: StoredAccount) -> None:
        for code in account.codes.values():
            await self.store.call("DEL", keys.code(code.hash))


async def issue_code(store: Store, now: int, player_id: str, kind: str, device_id: str = "") -> str:
    """It replaces the last of its kind. With `device_id`, it ends when that signs out."""
    accounts, code, life_ms = Accounts(store), new_code(_LENGTHS[kind]), _LIFE_MS.get(kind)
    stored = StoredCode(
        hash=secret_hash(code).hex(),
        create_time_ms=now,
        expire_time_ms=now + life_ms if life_ms else 0,
        device_id=device_id,
    )
    old = (await accounts.get(player_id)).codes.get(kind)
    expiry = ("PX", life_ms) if life_ms else ()
    await store.call("SET", keys.code(stored.hash), player_id, *expiry)
    await accounts.change_access(player_id, lambda one: one.codes[kind].CopyFrom(stored))
    if old:
        await store.call("DEL", keys.code(old.hash))
    return in_fours(code)


def is_live(account: StoredAccount, code: StoredCode, now_ms: int) -> bool:
    in_time = not code.expire_time_ms or now_ms < code.expire_time_ms
    return in_time and (not code.device_id or code.device_id in account.devices)


def _wrong_code() -> ApiError:
    return AccountReason.CODE_NOT_FOUND.error("That code is wrong, has expired, or has been used.")
