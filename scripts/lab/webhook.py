"""Stands in for the servers of all admission webhooks. It admits anything, while their Service has a ready endpoint."""

import base64
import json
import ssl
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from lab.api import Object
from lab.endpoints import Endpoints


class Webhooks(ThreadingHTTPServer):
    def __init__(self, folder: Path, endpoints: Endpoints) -> None:
        super().__init__(("127.0.0.1", 0), Review)
        self.endpoints = endpoints
        self.authority = base64.b64encode((folder / "tls.crt").read_bytes()).decode()
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(folder / "tls.crt", folder / "tls.key")
        self.socket = tls.wrap_socket(self.socket, server_side=True)
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def redirected(self, configuration: Object) -> Object:
        """Given a Service, the API server would dial its cluster IP, which is not on this machine."""
        def client(service: Object) -> Object:
            return {"url": f"https://127.0.0.1:{self.server_port}/{service['namespace']}/{service['name']}",
                    "caBundle": self.authority}

        return {**configuration, "webhooks": [{**hook, "clientConfig": client(hook["clientConfig"]["service"])}
                                              for hook in configuration["webhooks"]]}


class Review(BaseHTTPRequestHandler):
    server: Webhooks

    def do_POST(self) -> None:
        review = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        _, namespace, service = self.path.partition("?")[0].split("/")
        is_served = self.server.endpoints.ready(namespace, service) > 0
        review["response"] = {"uid": review.pop("request")["uid"], "allowed": True}
        body = json.dumps(review).encode() if is_served else b""
        self.send_response_only(200 if is_served else 503)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)
