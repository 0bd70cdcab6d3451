import asyncio
import threading

from brewhouse_engine.archive import places
from tests.support.waiting import PATIENCE


async def test_an_archive_that_hangs_takes_no_thread_from_other_work(tmp_path, monkeypatch):
    mended, place = threading.Event(), places.Place(str(tmp_path))
    monkeypatch.setattr(places, "_READ_SECONDS", 0.2)
    monkeypatch.setattr(place, "_read", lambda _path: mended.wait())
    try:
        reads = (place.read(f"{number}") for number in range(100))
        failures = await asyncio.gather(*reads, return_exceptions=True)

        assert {failure.reason for failure in failures} == {"ARCHIVE_UNAVAILABLE"}
        assert await asyncio.wait_for(asyncio.to_thread(lambda: "free"), PATIENCE) == "free"
    finally:
        mended.set()
