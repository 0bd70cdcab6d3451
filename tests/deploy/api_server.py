"""A real kube-apiserver on etcd. It has no node, so it checks and stores but runs nothing."""

import contextlib
import secrets
import subprocess

from brewhouse_cli.stack.child import Child
from brewhouse_cli.stack.ports import free_port
from tests.support.certificates import self_signed
from tests.support.tools import tool
from tests.support.waiting import block_until


class ApiServer:
    def __init__(self, folder):
        self.folder = folder
        self.port = free_port()
        self.url = f"https://127.0.0.1:{self.port}"
        self.token = secrets.token_hex()
        self.certificate, self.key = self_signed(folder)

    def kubectl(self, *arguments, manifest=None):
        command = [
            tool("kubectl"),
            "--kubeconfig=/dev/null",
            f"--server={self.url}",
            f"--token={self.token}",
            f"--certificate-authority={self.certificate}",
            f"--cache-dir={self.folder / 'cache'}",
            *arguments,
        ]
        return subprocess.run(command, input=manifest, capture_output=True, text=True)

    def apply(self, manifest, *flags):
        """Without --warnings-as-errors, a Deployment that breaks Pod Security would pass."""
        strictly = ("--validate=strict", "--warnings-as-errors")
        return self.kubectl("apply", *strictly, *flags, "-f", "-", manifest=manifest)


@contextlib.contextmanager
def running_api_server(folder):
    server = ApiServer(folder)
    (folder / "tokens.csv").write_text(f"{server.token},admin,admin,system:masters\n")
    clients, peers = (f"http://127.0.0.1:{free_port()}" for _ in range(2))
    etcd = [
        tool("etcd"),
        f"--data-dir={folder / 'etcd'}",
        f"--listen-client-urls={clients}",
        f"--advertise-client-urls={clients}",
        f"--listen-peer-urls={peers}",
        f"--initial-advertise-peer-urls={peers}",
        f"--initial-cluster=default={peers}",
    ]
    api = [
        tool("kube-apiserver"),
        f"--etcd-servers={clients}",
        "--bind-address=127.0.0.1",
        "--advertise-address=127.0.0.1",
        "--endpoint-reconciler-type=none",
        f"--secure-port={server.port}",
        f"--tls-cert-file={server.certificate}",
        f"--tls-private-key-file={server.key}",
        f"--token-auth-file={folder / 'tokens.csv'}",
        f"--service-account-key-file={server.certificate}",
        f"--service-account-signing-key-file={server.key}",
        f"--service-account-issuer={server.url}",
        "--service-cluster-ip-range=10.96.0.0/16",
        # No controller runs here to make a namespace's default account.
        "--disable-admission-plugins=ServiceAccount",
    ]
    children = [Child("etcd", etcd, folder / "etcd.log"), Child("api", api, folder / "api.log")]

    def ready():
        for child in children:
            assert child.running, child.last_words()
        return server.kubectl("get", "--raw=/readyz").returncode == 0

    with contextlib.ExitStack() as exits:
        for child in children:
            exits.callback(child.kill)
            child.start()
        block_until(ready, "kube-apiserver", timeout=120)
        yield server
