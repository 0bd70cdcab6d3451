import subprocess
import sys


def test_the_client_loads_no_rule_and_no_server_code():
    code = "import sys, brewhouse.client as c; c.Client('localhost'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "brewhouse.v1.game_pb2" in loaded
    assert not {"brewhouse.rules", "redis", "brewhouse_gateway"} & set(loaded)
