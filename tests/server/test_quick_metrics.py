from prometheus_client import REGISTRY, CollectorRegistry, Counter, Histogram

from brewhouse_server.telemetry.quick_metrics import QuickCounter, QuickHistogram


def samples(collector):
    (family,) = collector.collect()
    return [one for one in family.samples if not one.name.endswith("_created")]


def test_a_quick_histogram_reports_what_the_librarys_does():
    quick = QuickHistogram("wait_seconds", "Waits.", (0.1, 1))
    REGISTRY.unregister(quick)
    usual = Histogram("wait_seconds", "Waits.", buckets=(0.1, 1), registry=CollectorRegistry())
    for seconds in (0, 0.1, 0.5, 1, 7):
        quick.observe(seconds)
        usual.observe(seconds)
    assert samples(quick) == samples(usual)


def test_a_quick_counter_reports_what_the_librarys_does():
    quick = QuickCounter("looks", "Looks.", "result", ("hit",))
    REGISTRY.unregister(quick)
    usual = Counter("looks", "Looks.", ["result"], registry=CollectorRegistry())
    quick.add(2, "hit")
    usual.labels("hit").inc(2)
    assert samples(quick) == samples(usual)
