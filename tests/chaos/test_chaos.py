import pytest

from tests.chaos.run import run_chaos

pytestmark = [pytest.mark.slow, pytest.mark.timeout(420)]


async def test_nothing_is_lost_through_one_fault_of_each_kind():
    ledger = await run_chaos(games=14, faults=9)

    assert (ledger.problems, len(ledger.seen)) == ([], 14)


async def test_nothing_is_lost_through_a_failover_on_a_cluster():
    ledger = await run_chaos(games=8, faults=1, cluster=True, only="fail_over")

    assert (ledger.problems, len(ledger.seen)) == ([], 8)


async def test_without_the_wait_for_replicas_a_loss_is_reported():
    ledger = await run_chaos(games=1, faults=1, wait=False, only="fail_over")

    assert ledger.lost_entries > 0
    assert any("lost" in problem for problem in ledger.problems)
