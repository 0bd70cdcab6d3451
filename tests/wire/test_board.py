from brewhouse import wire
from brewhouse.boards import merge_board
from brewhouse.rules import controller, scores
from brewhouse.v1 import pieces_pb2
from brewhouse.v1.board_pb2 import Board, Hand
from tests.rules.games import games
from tests.rules.position import CHEAP, FALL, FIRE, LEAF, SPRING, Position


def states():
    return [state for game in games(12) for state in game.states]


def test_a_small_position():
    position = Position()
    position.own("l")
    covered, on_creature = (
        position.put(LEAF, position.space(SPRING, 0)),
        position.put(LEAF, position.den("l")),
    )
    fire = position.put(FIRE, position.space(SPRING, 0), seat=1)
    position.put(LEAF, position.space(FALL, 0))
    position.state.scorched = frozenset({position.space(FALL, 2)})
    position.place(LEAF, position.village(1))

    board = wire.encode_board(position.state)
    assert list(board.forests[0].stacks[0].dice) == [
        Board.Die(id=covered, face=pieces_pb2.FACE_LEAF, seat=0),
        Board.Die(id=fire, face=pieces_pb2.FACE_FIRE),
    ]
    assert [forest.HasField("controller") for forest in board.forests] == [False, False, True]
    assert (board.forests[2].scorched, board.supply.scorch_tokens) == ([position.space(FALL, 2)], 9)
    assert [stack.space for stack in board.village.stacks] == [position.village(1)]
    assert board.seats[0].stacks[0].dice[0].id == on_creature
    assert (board.turn.placed, board.turn.choice.kind) == (True, pieces_pb2.Choice.KIND_TRAIN)
    assert (board.market.potions, board.market.deck_size) == ([1, 2, 3, 4], 12)
    assert (board.piles.piles[0].top, board.piles.piles[0].size) == (
        position.creature("spring"),
        11,
    )


def test_merging_the_parts_that_changed_gives_the_whole_board():
    for game in games(12):
        board, sent = Board(), (b"",) * len(wire.serialized_parts(game.undealt))
        for state in [game.undealt, *game.states]:
            parts = wire.serialized_parts(state)
            changes = [part for part, old in zip(parts, sent, strict=True) if part != old]
            merge_board(board, Board.FromString(b"".join(changes)))
            assert board == wire.encode_board(state)
            sent = parts


def test_an_encoder_that_has_seen_other_states_gives_the_same_parts():
    for game in games(60):
        forwards = [game.undealt, *game.states]
        for order in (forwards, forwards[::-1], forwards[::7]):
            encoder = wire.BoardEncoder()
            for state in order:
                assert encoder.parts(state) == wire.serialized_parts(state)


def test_every_die_is_on_the_board_once():
    for state in states():
        board = wire.encode_board(state)
        places = [board.village, *board.forests, *board.seats]
        dice = [die for place in places for stack in place.stacks for die in stack.dice]
        dice += [*board.supply.set_aside, *(die for seat in board.seats for die in seat.pool)]
        assert sorted(die.id for die in dice) == sorted(state.faces)


def test_the_board_says_who_acts_and_who_controls_each_forest():
    for state in states():
        board = wire.encode_board(state)
        assert (
            board.turn.seat_to_act if board.turn.HasField("seat_to_act") else None
        ) == state.to_act
        assert {
            slot.forest: slot.controller if slot.HasField("controller") else None
            for slot in board.forests
            if slot.forest
        } == {forest: controller(state, forest) for forest in state.row}


def test_the_board_is_the_same_whatever_is_hidden():
    one, another = Position(), Position()
    one.hold("swap")
    another.me.hand, another.state.market = (CHEAP,), one.state.market
    another.state.potion_deck = another.state.potion_deck[1:]
    assert wire.serialized_parts(one.state) == wire.serialized_parts(another.state)


def test_the_score_leaves_potions_out_until_the_game_is_over():
    for state in states():
        for seat, (shown, score) in enumerate(
            zip(wire.encode_board(state).seats, scores(state), strict=True)
        ):
            hidden = 0 if state.over else wire.encode_hand(state, seat).points
            assert shown.score.total + hidden == score.total
            assert state.over or shown.score.potions == 0
            assert not state.over or shown.score == wire.encode_score(score)


def test_a_hand():
    position = Position()
    position.drink("change")
    held = position.hold("swap")
    assert wire.encode_hand(position.state, 0) == Hand(
        seat=0, potions=[held], drunk=[position.potion("change")], points=10
    )
