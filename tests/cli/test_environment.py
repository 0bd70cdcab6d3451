"""A variable that nothing would read stops a service or a command."""

import os
import subprocess
import sys

import pytest

SERVICE_LINKS = {
    "BREWHOUSE_SERVICE_HOST": "10.96.0.7",
    "BREWHOUSE_SERVICE_PORT": "8080",
    "BREWHOUSE_SERVICE_PORT_HTTP": "8080",
    "BREWHOUSE_PORT": "tcp://10.96.0.7:8080",
    "BREWHOUSE_PORT_8080_TCP": "tcp://10.96.0.7:8080",
    "BREWHOUSE_PORT_8080_TCP_ADDR": "10.96.0.7",
    "BREWHOUSE_GRPC_SERVICE_HOST": "10.96.0.8",
    "BREWHOUSE_GRPC_PORT": "tcp://10.96.0.8:50051",
}


def refusal(*command, **variables):
    """No secret is set, so nothing gets as far as starting."""
    ran = subprocess.run(
        [sys.executable, "-m", "brewhouse_cli", *command],
        env=os.environ | variables,
        capture_output=True,
        text=True,
    )
    assert ran.returncode == 2
    return ran.stderr.removeprefix("brewhouse: ").strip()


@pytest.mark.parametrize(
    ("command", "typed", "meant"),
    [
        ("engine", "BREWHOUSE_REDIS_MIN_REPLICA", "BREWHOUSE_REDIS_MIN_REPLICAS"),
        ("matchmaking", "BREWHOSE_REDIS_TLS", "BREWHOUSE_REDIS_TLS"),
        ("gateway", "brewhouse_tls_cert", "BREWHOUSE_TLS_CERT_FILE"),
        ("restore", "BREWHOUSE_ARCHIVE", "BREWHOUSE_ARCHIVE_URL"),
        ("export", "BREWHOUSE_SEVER", "BREWHOUSE_SERVER"),
    ],
)
def test_a_misspelt_setting_is_refused_and_the_likely_one_named(command, typed, meant):
    assert refusal(command, **{typed: "1"}) == f"{typed} is not a setting; did you mean {meant}?"


def test_one_that_is_like_no_setting_is_refused_too():
    assert refusal("engine", BREWHOUSE_XYZZY="1") == "BREWHOUSE_XYZZY is not a setting; unset it."


def test_the_variables_of_other_services_the_client_and_kubernetes_are_no_misspellings():
    others = {"BREWHOUSE_HTTP_PORT": "80", "BREWHOUSE_TOKEN": "mine", "BREWHOUSE_EMPTY": ""}
    said = refusal("engine", **others, **SERVICE_LINKS, BREWHOUSES_OWN_TOOL="1")
    assert said.startswith("BREWHOUSE_SERVICE_TOKEN is not set")
    assert "PORT" not in said
