"""Moves for a game whose result matters, and whose course does not."""


async def play_enough_to_rate(clients, game_id):
    """Whichever of the game's players is to act takes their first legal action."""
    while True:
        for client in clients:
            game = (await client.game.get_game(game_id=game_id)).game
            if game.version >= 10 * len(game.seats):
                return
            if game.legal_actions:
                await client.game.submit_action(
                    game_id=game_id, expected_version=game.version, action_index=0
                )
