"""Stands between the scheduler and the API server, on loopback, and holds back its watches and its bindings."""

import http.client
import json
import re
import ssl
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from lab.api import Api, Object, name_of

GATED_WATCHES = {"/api/v1/pods": "Pod", "/api/v1/nodes": "Node"}
BINDING = re.compile(r"/api/v1/namespaces/[^/]+/pods/([^/]+)/binding")


def protobuf_field(message: bytes, number: int) -> bytes:
    """For a message whose fields all have a length, as those on the way to a Binding's target do."""
    at = 0
    while True:
        tag, length, shift = message[at], 0, 0
        while True:
            at += 1
            length |= (message[at] & 0x7F) << shift
            shift += 7
            if message[at] < 0x80:
                break
        at += 1
        if tag >> 3 == number:
            return message[at:at + length]
        at += length


def target_of(binding: bytes) -> str:
    """After four magic bytes, the scheduler sends Unknown{raw = 2: Binding{target = 2: ObjectReference{name = 3}}}."""
    return protobuf_field(protobuf_field(protobuf_field(binding[4:], 2), 2), 3).decode()


@dataclass
class Binding:
    node: str
    released: bool = False
    status: int | None = None  # The API server's answer.


@dataclass
class Gate:
    """What is held back. The scheduler hears of a new pod only once it is let in, and its binding then waits too."""

    follows: Callable[[Object], bool]  # Other pods pass freely.
    holds_pods: bool = True
    holds_nodes: bool = False
    let_in: set[str] = field(default_factory=set)
    bindings: dict[str, Binding] = field(default_factory=dict)
    watched: set[str] = field(default_factory=set)
    node_versions_sent: dict[str, int] = field(default_factory=dict)
    changed: threading.Condition = field(default_factory=threading.Condition)

    def holds(self, item: Object) -> bool:
        if item.get("kind") == "Node":
            return self.holds_nodes
        is_new_pod = item.get("kind") == "Pod" and "name" in item["metadata"] and "nodeName" not in item["spec"]
        return self.holds_pods and is_new_pod and self.follows(item) and name_of(item) not in self.let_in

    def hold_nodes(self, held: bool) -> None:
        with self.changed:
            self.holds_nodes = held
            self.changed.notify_all()

    def let_pod_in(self, pod: str) -> None:
        with self.changed:
            self.let_in.add(pod)
            self.changed.notify_all()

    def release_binding(self, pod: str) -> None:
        with self.changed:
            self.bindings[pod].released = True
            self.changed.notify_all()

    def forget(self, pod: str) -> None:
        """A StatefulSet's next pod has the same name."""
        with self.changed:
            self.let_in.discard(pod)
            self.bindings.pop(pod, None)
            self.changed.notify_all()

    def open(self) -> None:
        with self.changed:
            self.holds_pods = self.holds_nodes = False
            self.changed.notify_all()

    def hold_binding(self, pod: str, node: str) -> Binding:
        with self.changed:
            binding = self.bindings[pod] = Binding(node)
            self.changed.wait_for(lambda: binding.released or not self.holds_pods or pod not in self.let_in)
            return binding


class Proxy(ThreadingHTTPServer):
    """It has the API server's certificate, and passes the scheduler's token through."""

    request_queue_size = 64  # The scheduler opens all its watches at once.

    def __init__(self, port: int, api: Api, folder: Path, gate: Gate) -> None:
        super().__init__(("127.0.0.1", port), Relay)
        self.api = api
        self.gate = gate
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(folder / "tls.crt", folder / "tls.key")
        self.socket = tls.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def server_close(self) -> None:
        self.shutdown()
        super().server_close()


class Relay(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    server: Proxy

    def handle(self) -> None:
        # Either end may hang up at any moment, and the scheduler then tries again.
        with suppress(OSError, http.client.HTTPException):
            super().handle()

    def log_message(self, format: str, *arguments: object) -> None:
        pass

    def relay(self) -> None:
        url = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = {name: value for name, value in self.headers.items() if name != "Accept-Encoding"}
        kind = GATED_WATCHES.get(url.path) if "watch" in parse_qs(url.query) else None
        if kind:
            headers["Accept"] = "application/json"  # One event to a line, where it asked for protobuf.
        bound = BINDING.fullmatch(url.path)
        binding = self.server.gate.hold_binding(bound[1], target_of(body)) if bound else None

        api = self.server.api
        with closing(http.client.HTTPSConnection("127.0.0.1", api.port, context=api.tls)) as upstream:
            upstream.request(self.command, self.path, body, headers)
            response = upstream.getresponse()
            if binding:
                binding.status = response.status
            self.send_response(response.status)
            self.send_header("Content-Type", response.getheader("Content-Type", ""))
            self.send_header("Transfer-Encoding", "chunked")
            self.end_headers()
            if kind and response.status == 200:
                self.server.gate.watched.add(kind)
                self.relay_events(response)
            else:
                while chunk := response.read1():
                    self.send_chunk(chunk)
            self.send_chunk(b"")

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = relay

    def send_chunk(self, chunk: bytes) -> None:
        self.wfile.write(b"%x\r\n%b\r\n" % (len(chunk), chunk))

    def relay_events(self, response: http.client.HTTPResponse) -> None:
        """One object's events keep their order. A watch that ends is kept open until it has none left to send."""
        gate = self.server.gate
        waiting: list[tuple[bytes, Object]] = []
        ended = threading.Event()

        def read() -> None:
            with suppress(OSError, ValueError, http.client.HTTPException):
                for line in response:
                    with gate.changed:
                        waiting.append((line, json.loads(line)["object"]))
                        gate.changed.notify_all()
            with gate.changed:
                ended.set()
                gate.changed.notify_all()

        threading.Thread(target=read, daemon=True).start()
        with gate.changed:
            while waiting or not ended.is_set():
                due = [event for event in waiting if not gate.holds(event[1])]
                waiting[:] = [event for event in waiting if gate.holds(event[1])]
                for line, item in due:
                    self.send_chunk(line)
                    if item.get("kind") == "Node" and "name" in item["metadata"]:
                        gate.node_versions_sent[name_of(item)] = int(item["metadata"]["resourceVersion"])
                if not due:
                    gate.changed.wait()
