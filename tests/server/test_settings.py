import pytest

from brewhouse_server.settings import Address, ServiceSettings, SettingsError, load_settings


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("BREWHOUSE_GRPC_PORT", "http"),
        ("BREWHOUSE_GRPC_PORT", "70000"),
        ("BREWHOUSE_REDIS_ADDRESSES", "redis://user:hunter2@host:6379"),
        ("BREWHOUSE_REDIS_ADDRESSES", "host"),
        ("BREWHOUSE_REDIS_ADDRESSES", ","),
        ("BREWHOUSE_REDIS_MODE", "hunter2"),
        ("BREWHOUSE_SERVICE_TOKEN", "hunter2"),
        ("BREWHOUSE_SERVICE_TOKEN", ""),
    ],
)
def test_a_bad_setting_is_named_in_one_line_without_its_value(monkeypatch, name, value):
    monkeypatch.setenv("BREWHOUSE_SERVICE_TOKEN", "t" * 32)
    monkeypatch.setenv(name, value)

    with pytest.raises(SettingsError, match=rf"^{name} [^\n]*$") as caught:
        load_settings(ServiceSettings)
    assert "hunter2" not in str(caught.value)


def test_lists_and_switches_are_read_as_people_write_them(monkeypatch):
    monkeypatch.setenv("BREWHOUSE_SERVICE_TOKEN", "t" * 32)
    monkeypatch.setenv("BREWHOUSE_REDIS_ADDRESSES", "one:1, [::1]:2,")
    monkeypatch.setenv("BREWHOUSE_REDIS_MODE", "sentinel")
    monkeypatch.setenv("BREWHOUSE_RATE_LIMITS", "off")

    settings = load_settings(ServiceSettings)

    assert [*map(Address.parse, settings.redis_addresses)] == [("one", 1), ("::1", 2)]
    assert (settings.rate_limits, settings.replicas_to_wait_for) == (False, 1)
