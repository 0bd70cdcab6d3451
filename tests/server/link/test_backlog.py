from brewhouse_server.link import backlog
from brewhouse_server.link.client import Link, OwnCall


async def test_a_call_that_ends_before_its_batch_goes_leaves_the_backlog(monkeypatch):
    monkeypatch.setattr(backlog, "_MOST_UNANSWERED", 1)
    link = Link("other", "127.0.0.1")
    with link.open("/a/b", OwnCall(b"", None)) as remote:
        remote.send(b"")
        assert link.backlog.full
    assert not link.backlog.full
