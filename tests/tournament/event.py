"""A tournament on a running stack, reached only through the gateway."""

from contextlib import AsyncExitStack

from brewhouse.v1.player_pb2 import ROLE_ORGANISER
from brewhouse_cli.tournament.archiving import download_archive
from brewhouse_cli.tournament.demo import make_admin
from tests.support.playing import play_enough_to_rate
from tests.support.waiting import wait_until


class Event(AsyncExitStack):
    """Its organiser is no admin. `players` holds a client for each entrant number."""

    def __init__(self, stack):
        super().__init__()
        self._stack, self.players = stack, {}

    async def device(self):
        return await self.enter_async_context(self._stack.client(grpc=True))

    async def guest(self, name="Guest"):
        client = await self.device()
        await client.sign_in_as_guest(name)
        return client

    async def create(self, **settings):
        self.admin, self.organiser = await self.device(), await self.guest("Organiser")
        await make_admin(self._stack, self.admin)
        await self.admin.admin.set_role(player_id=self.organiser.player_id, role=ROLE_ORGANISER)
        self.calls = self.organiser.tournament
        self.id = (await self.calls.create_tournament(name="Open", settings=settings)).tournament.id

    async def move_to(self, stack):
        """Goes on with the same sign-ins at another address, as after a restore."""

        async def moved(client):
            return await self.enter_async_context(stack.client(credential=client.credential))

        self._stack, self.organiser = stack, await moved(self.organiser)
        self.players = {number: await moved(client) for number, client in self.players.items()}
        self.calls = self.organiser.tournament

    async def enter_roster(self, players):
        file = "\n".join(["Name", *(f"Player {number + 1}" for number in range(players))]).encode()
        for code in (await self.calls.import_roster(tournament_id=self.id, file=file)).codes:
            await self.use_code(code)

    async def use_code(self, code):
        client = self.players[code.entrant] = await self.device()
        client.adopt(await client.player.sign_in_with_entry_code(entry_code=code.code))
        return client

    async def start_round(self, number=1):
        await self.calls.start_round(tournament_id=self.id, round=number)
        ready = await self.until(lambda view: all(table.game_id for table in view.round.tables))
        return ready.round.tables

    async def rule(self, reason="A fair call.", name="", **ruling):
        return await self.calls.make_ruling(
            tournament_id=self.id, ruling=ruling, reason=reason, name=name
        )

    async def until(self, condition):
        """The tournament, once it meets the condition."""

        async def met():
            view = (await self.calls.get_tournament(tournament_id=self.id)).tournament
            return condition(view) and view

        return await wait_until(met, "the tournament to move on")

    async def round_is_over(self):
        return await self.until(lambda view: all(table.finished for table in view.round.tables))

    async def join(self, table):
        for seat in table.seats:
            await self.players[seat.entrant].game.join_game(
                game_id=table.game_id, entropy=bytes(16)
            )

    async def play_a_little(self, table):
        clients = [self.players[seat.entrant] for seat in table.seats]
        await play_enough_to_rate(clients, table.game_id)

    async def concede(self, table):
        """Everyone but the first seat resigns, starting from the last."""
        for seat in reversed(table.seats[1:]):
            await self.players[seat.entrant].game.resign_game(game_id=table.game_id)

    async def game(self, table):
        return (await self.organiser.game.get_game(game_id=table.game_id)).game

    async def save_archive(self, path, **options):
        path.write_bytes((await download_archive(self.organiser, self.id, **options))[0])
        return path
