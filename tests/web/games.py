"""Sandbox games that come out the same every time, steered through the API."""

from uuid import uuid4

from tests.support.waiting import wait_until

ENTROPY = b"the same every time"


async def sandbox_game(client, seed, *, bots=1, level="BOT_LEVEL_HEURISTIC", **settings):
    reply = await client.game.create_sandbox_game(
        request_id=uuid4().hex, seed=seed.encode(), opponents=[level] * bots, settings=settings
    )
    await client.game.join_game(game_id=reply.game.id, entropy=ENTROPY)
    return reply.game.id


async def next_turn(client, game_id):
    """The view once the client is to act, or the game is over."""

    async def settled():
        game = (await client.game.get_game(game_id=game_id)).game
        return game if game.legal_actions or game.HasField("result") else None

    return await wait_until(settled, "the player's turn")


async def submit(client, game, index):
    await client.game.submit_action(
        game_id=game.id, expected_version=game.version, request_id=uuid4().hex, action_index=index
    )


def sensible(game, chance):
    """An action's index. It brews when it can, and seldom pays or passes, as a person would."""

    def weight(action):
        if action.HasField("place"):
            return 0.05 if action.place.pay else 1
        return {"brew": 100, "decline": 0.01, "turn_die": 0.1}.get(action.WhichOneof("kind"), 3)

    actions = game.legal_actions
    return chance.choices(range(len(actions)), [weight(action) for action in actions])[0]


async def play_until(client, game_id, reached, chance):
    """Plays until `reached(view)` holds on the client's turn, or the game ends."""
    while (game := await next_turn(client, game_id)).legal_actions and not reached(game):
        await submit(client, game, sensible(game, chance))
    return game


async def entries_of(client, game_id):
    return (await client.game.list_entries(game_id=game_id)).entries


async def preview(client, game, *actions):
    return await client.game.preview_actions(
        game_id=game.id, expected_version=game.version, actions=actions, include_text=True
    )
