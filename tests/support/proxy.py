"""A TCP proxy that fails the way a network does."""

import contextlib
import socket
import threading

from brewhouse_cli.stack.ports import LOOPBACK


class Proxy:
    """Forwards a loopback port to `target_port`. It runs on threads, so any test can use it."""

    def __init__(self, target_port):
        self.target_port = target_port
        self.accepted = 0
        self.dropped_replies = 0
        self._listener = socket.create_server((LOOPBACK, 0))
        self.port = self._listener.getsockname()[1]
        self.address = f"{LOOPBACK}:{self.port}"
        self._lock = threading.Lock()
        self._links = set()
        self._requests_flow = threading.Event()
        self._replies_flow = threading.Event()
        self._closed = False
        self.heal()
        threading.Thread(target=self._accept, daemon=True).start()

    def cut(self):
        """Closes every open connection. New ones work."""
        for link in self._links.copy():
            link.dead = False
            link.close()

    def lose_connections(self):
        """Every open connection goes dead with no reset, as when a node is cut off."""
        for link in self._links.copy():
            link.dead = True

    def refuse(self):
        """Closes every open connection, and each new one until `heal`."""
        self._refusing = True
        self.cut()

    def stall(self):
        """Holds all bytes, both ways, until `heal`. Connections stay open."""
        self._requests_flow.clear()
        self._replies_flow.clear()

    def stall_replies(self):
        """Lets requests through, and holds replies until `heal`."""
        self._replies_flow.clear()

    def drop_reply(self, to=b""):
        """Delivers the next request that contains `to`, and hangs up instead of replying."""
        self._drop_marker = to

    def heal(self):
        self._refusing = False
        self._drop_marker = None
        self._requests_flow.set()
        self._replies_flow.set()

    def close(self):
        if self._closed:
            return
        self._closed = True
        # This wakes `accept`, unless another connection just has, and the listener is gone.
        with contextlib.suppress(OSError):
            socket.create_connection((LOOPBACK, self.port)).close()
        self.cut()
        self.heal()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def _accept(self):
        with self._listener:
            while not self._closed:
                client, _ = self._listener.accept()
                self.accepted += 1
                try:
                    if self._refusing or self._closed:
                        raise ConnectionRefusedError
                    link = _Link(client, socket.create_connection((LOOPBACK, self.target_port)))
                except OSError:
                    client.close()
                    continue
                self._links.add(link)
                threading.Thread(target=self._serve, args=[link], daemon=True).start()

    def _serve(self, link):
        replies = threading.Thread(target=self._carry_replies, args=[link], daemon=True)
        replies.start()
        self._carry_requests(link)
        replies.join()
        self._links.discard(link)
        link.client.close()
        link.server.close()

    def _carry_requests(self, link):
        with contextlib.closing(link), contextlib.suppress(OSError):
            while data := link.client.recv(65536):
                if link.dead:
                    continue
                self._requests_flow.wait()
                with self._lock:
                    if self._drop_marker is not None and self._drop_marker in data:
                        self._drop_marker = None
                        link.doomed = True
                link.server.sendall(data)

    def _carry_replies(self, link):
        with contextlib.closing(link), contextlib.suppress(OSError):
            while data := link.server.recv(65536):
                if link.dead:
                    continue
                if link.doomed:
                    self.dropped_replies += 1
                    return
                self._replies_flow.wait()
                link.client.sendall(data)


class _Link:
    def __init__(self, client, server):
        self.client = client
        self.server = server
        self.doomed = False
        self.dead = False
        for end in (client, server):
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def close(self):
        for end in (self.server,) if self.dead else (self.client, self.server):
            with contextlib.suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)
