import pytest

from tests.deploy.api_server import running_api_server


@pytest.fixture(scope="module")
def api_server(tmp_path_factory):
    with running_api_server(tmp_path_factory.mktemp("kubernetes")) as server:
        yield server
