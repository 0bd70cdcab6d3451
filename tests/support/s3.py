"""An S3-compatible server for tests."""

import contextlib

import fsspec

from brewhouse_cli.stack.child import Child
from brewhouse_cli.stack.ports import LOOPBACK, free_port
from tests.support.tools import tool
from tests.support.waiting import block_until


@contextlib.contextmanager
def s3_prefix(tmp_path, monkeypatch, host=LOOPBACK):
    """A bucket on a real S3-compatible server, which the environment is set to use."""
    parts = ("master", "volume", "filer", "s3")
    ports = {f"{part}.port{kind}": free_port() for part in parts for kind in ("", ".grpc")}
    for name, value in {
        "AWS_ENDPOINT_URL": f"http://{host}:{ports['s3.port']}",
        "AWS_ACCESS_KEY_ID": "test",
        "AWS_SECRET_ACCESS_KEY": "test-secret",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "NO_PROXY": host,
    }.items():
        monkeypatch.setenv(name, value)
    command = [tool("weed"), "server", "-s3", f"-dir={tmp_path}", f"-ip={host}"]
    command += [f"-ip.bind={host}", "-master.telemetry=false", "-master.volumeSizeLimitMB=16"]
    command += ["-volume.minFreeSpace=0", "-s3.port.iceberg=0"]
    command += [f"-{flag}={port}" for flag, port in ports.items()]
    server = Child("weed", command, tmp_path / "weed.log")
    server.start()
    files = fsspec.filesystem("s3", skip_instance_cache=True)

    def takes_writes():
        assert server.running, server.log()
        files.makedirs("games", exist_ok=True)
        files.pipe_file("games/probe", b"probe")
        return True

    try:
        block_until(takes_writes, "the S3 server", ignoring=(OSError, ValueError))
        yield "s3://games/brewhouse"
    finally:
        server.kill()
