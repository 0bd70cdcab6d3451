import asyncio
import itertools
from functools import partial

from brewhouse.internal.v1.engine_pb2 import CreateGameRequest, GameNews, RuleOnGameRequest
from brewhouse.v1 import tournament_pb2 as api
from brewhouse.v1.log_pb2 import END_REASON_CALLED_OFF
from brewhouse.v1.tournament_view_pb2 import TOURNAMENT_PHASE_FINISHED
from brewhouse_matchmaking import keys
from brewhouse_matchmaking.tournaments import repository, runner
from brewhouse_server.reasons import ApiError, CommonReason
from brewhouse_server.telemetry.metrics import LOOP_FAILURES
from tests.matchmaking.harness import refused, sent_news
from tests.support.waiting import wait_until


class Mortal:
    """Passes calls on to Redis and the engine, until it dies just after the nth takes effect."""

    def __init__(self, store, engine, calls, games):
        self._store, self._engine, self._games = store, engine, games
        self.calls_left = calls

    async def _pass_on(self, method, *arguments):
        self.calls_left -= 1
        last = self.calls_left == 0
        if self.calls_left >= 0:
            reply = await method(*arguments)
            if not last:
                return reply
        raise CommonReason.SERVICE_UNAVAILABLE.error("Killed.")

    async def ask(self, request, response_type, **options):
        if isinstance(request, CreateGameRequest) and self.calls_left > 0:
            self._games.add(request.game_id)
        return await self._pass_on(partial(self._engine.ask, **options), request, response_type)

    def __getattr__(self, name):
        return lambda *arguments: self._pass_on(getattr(self._store, name), *arguments)


async def reached_round(hall, number):
    view = await hall.view()
    return view.round_number == number and all(table.game_id for table in view.round.tables)


async def test_a_kill_at_any_step_of_pairing_leaves_one_game_a_table(hall, store, engines):
    for calls in itertools.count(1):
        await hall.create(4, table_size=2, rounds=2)
        await hall.start_round()
        await hall.stop_runner()
        await hall.finish_round()

        games = set()
        doomed = Mortal(store, engines, calls, games)
        [outcome] = await asyncio.gather(
            hall.new_replica(doomed, doomed).runner.move_on(hall.id), return_exceptions=True
        )
        heirs = [Mortal(store, engines, 10_000, games) for _ in range(2)]
        await asyncio.gather(*(hall.new_replica(h, h).runner.move_on(hall.id) for h in heirs))

        tables = (await hall.view()).round.tables
        assert games == {table.game_id for table in tables}
        assert (await hall.kinds()).count("paired") == 2
        told = {news.id: news for news in await sent_news(store) if news.pairing.game_id in games}
        assert sorted((news.player_id, news.pairing.game_id) for news in told.values()) == sorted(
            (seat.player_id, table.game_id) for table in tables for seat in table.seats
        )
        await store.call("DEL", keys.tournament_lock(hall.id))
        hall.start_runner()
        if outcome is None:
            break
        assert isinstance(outcome, ApiError)
    assert calls > 15


class Slow:
    """Holds the first ruling on its way to the engine, until it is let go."""

    def __init__(self, engine):
        self._engine, self.rulings = engine, []
        self.holding, self.let_go = asyncio.Event(), asyncio.Event()

    async def ask(self, request, response_type):
        if isinstance(request, RuleOnGameRequest):
            self.holding.set()
            await self.let_go.wait()
            self.rulings.append(request.WhichOneof("ruling"))
        return await self._engine.ask(request, response_type)


async def test_a_pause_that_arrives_after_its_resume_is_lifted_again(hall, engines, monkeypatch):
    await hall.create(4)
    await hall.start_round()
    await hall.stop_runner()
    monkeypatch.setattr(repository, "_SETTLE_SECONDS", 0)
    await hall.rule(pause={})
    slow = Slow(engines)
    late = asyncio.create_task(hall.new_replica(engine=slow).runner.move_on(hall.id))
    await slow.holding.wait()

    await hall.rule(resume={})
    await hall.replica.runner.move_on(hall.id)
    slow.let_go.set()
    await late
    assert slow.rulings == ["pause", "resume"]


async def test_each_result_counts_once_however_often_and_wherever_it_arrives(hall):
    await hall.create(12, rounds=1)
    tables = (await hall.start_round()).round.tables
    replicas = [hall.replica, hall.new_replica()] * 2
    await asyncio.gather(
        *(r.recorder.on_game_news(hall.news_of(t)) for r in replicas for t in tables)
    )

    async def finished():
        return (await hall.view()).phase == TOURNAMENT_PHASE_FINISHED

    await wait_until(finished)
    assert (await hall.kinds()).count("game_ended") == 3
    assert sum(line.points for line in (await hall.view()).entrants) == 18


async def test_a_round_starts_by_itself_after_the_break(hall, turned_clock):
    await hall.create(4, break_seconds=600)
    await hall.start_round()
    await hall.finish_round()
    await hall.replica.runner.move_on(hall.id)
    view = await hall.view()
    assert (view.round_number, view.next_round_time_ms) == (1, turned_clock() + 600_000)
    turned_clock.advance(600)
    await wait_until(lambda: reached_round(hall, 2))


async def test_a_manual_round_waits_for_the_word_and_starts_once(hall):
    await hall.create(4, manual_rounds=True)
    await hall.start_round()
    with refused("TOURNAMENT_STATE"):
        await hall.start_round(2)
    await hall.finish_round()
    await hall.replica.runner.move_on(hall.id)
    assert (await hall.view()).round_number == 1
    await asyncio.gather(hall.start_round(2), hall.start_round(2))
    assert (await hall.kinds()).count("paired") == 2


async def test_a_game_is_shown_only_once_it_exists(hall, engine_link):
    await hall.create(4, rounds=2)
    await hall.start_round()
    engine_link.stall()
    await hall.finish_round()

    async def paired():
        view = await hall.view()
        return view.round_number == 2 and view

    assert (await wait_until(paired)).round.tables[0].game_id == ""


async def test_a_game_that_an_admin_calls_off_waits_for_a_judge(hall):
    await hall.create(4)
    [table] = (await hall.start_round()).round.tables
    news = GameNews(game={"game_id": table.game_id, "tournament_id": hall.id})
    news.ended.result.reason = END_REASON_CALLED_OFF
    await hall.replica.recorder.on_game_news(news.SerializeToString())
    assert (await hall.view()).round.tables[0].needs_ruling
    [again] = (await hall.rule(replay={"round": 1, "table": 1})).tournament.round.tables
    assert list(again.voided_game_ids) == [table.game_id]
    assert again.game_id not in ("", table.game_id)


async def test_a_bye_and_a_cardboard_table_are_announced_too(hall, store):
    await hall.create(5, cardboard=True)
    await hall.start_round()
    pairings = [news.pairing for news in await sent_news(store) if news.HasField("pairing")]
    assert sorted((p.table, p.game_id) for p in pairings) == [(0, ""), *[(1, "")] * 4]


async def test_a_replica_drops_what_it_had_read_when_redis_goes_back(hall, store):
    await hall.create(4, cardboard=True)
    await hall.stop_runner()
    names = [keys.tournament_log(hall.id), keys.tournament_head(hall.id)]
    backup = {name: await store.call("DUMP", name) for name in names}
    await hall.ask(api.CheckInRequest, entrant=1)
    for name, data in backup.items():
        await store.call("RESTORE", name, 0, data, "REPLACE")
    await hall.ask(api.CheckInRequest, hall.visitor(hall.new_replica(), admin=True), entrant=2)
    assert [line.number for line in (await hall.view()).entrants if line.checked_in] == [2]


async def test_tournaments_that_cannot_move_on_keep_no_other_waiting(hall, store):
    for number in range(40):
        await store.call("SET", keys.tournament_lock(f"!{number}"), "another replica")
        await store.call("ZADD", keys.DUE_TOURNAMENTS, 0, f"!{number}")
    await hall.create(4)
    assert (await hall.start_round()).round.tables[0].game_id


async def test_a_table_whose_game_is_unreadable_gets_another_without_a_judge(hall):
    await hall.create(4)
    [table] = (await hall.start_round()).round.tables
    news = GameNews(game={"game_id": table.game_id})
    news.ended.result.reason = END_REASON_CALLED_OFF
    await hall.replica.on_game_news(news.SerializeToString())
    await hall.replica.recorder.on_game_news(news.SerializeToString())
    assert (await hall.view()).round.tables[0].voided_game_ids == [table.game_id]
    await wait_until(lambda: reached_round(hall, 1))


async def test_a_runner_that_cannot_renew_its_lock_stops_and_is_counted(
    hall, store, engine_link, monkeypatch
):
    await hall.create(4)
    failures = LOOP_FAILURES.labels(runner.LOOP_NAME)
    counted, call = asyncio.Event(), store.call

    async def refuse_renewals(*command):
        if command[0] == "PEXPIRE":
            raise CommonReason.SERVICE_UNAVAILABLE.error("Redis is away.")
        return await call(*command)

    monkeypatch.setattr(store, "call", refuse_renewals)
    monkeypatch.setattr(failures, "inc", counted.set)
    monkeypatch.setattr(repository, "_SETTLE_SECONDS", 0)
    engine_link.stall()
    await hall.start_round()
    await asyncio.wait_for(counted.wait(), 8)
