"""Times the language server, from a keystroke in the library's largest file to its diagnostics."""
import json
import statistics
import subprocess
import time
from typing import IO, Any

from timing import KUBERACE, ROOT, target

MOST_MILLISECONDS = 200


def message(method: str, params: Any, **more: int) -> bytes:
    body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def send(stream: IO[bytes], method: str, params: Any, **more: int) -> None:
    stream.write(message(method, params, **more))
    stream.flush()


def receive(stream: IO[bytes]) -> Any:
    length = int(stream.readline().split(b":")[1])
    stream.readline()
    return json.loads(stream.read(length))


def diagnostics(repeats: int) -> bool:
    library = [file for file in (ROOT / "models").rglob("*.kr") if not {"scenarios", "operators"} & set(file.parts)]
    file = max(library, key=lambda each: each.stat().st_size)
    text, document, met = file.read_text(), {"uri": file.as_uri()}, True
    with subprocess.Popen([KUBERACE, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        assert server.stdin is not None and server.stdout is not None
        send(server.stdin, "initialize", {"capabilities": {}}, id=1)
        receive(server.stdout)
        send(server.stdin, "textDocument/didOpen", {"textDocument": {**document, "text": text}})
        receive(server.stdout)
        for value, code in (("true", ""), ("1s", "type"), ("tru", "unknown-name"), ("true &&", "syntax")):
            times, right = [], True
            for repeat in range(repeats):
                change = {"text": f"{text}func typed_{repeat}(): bool {{ return {value} }}\n"}
                start = time.monotonic()
                send(server.stdin, "textDocument/didChange", {"textDocument": document, "contentChanges": [change]})
                right &= "".join(each["code"] for each in receive(server.stdout)["params"]["diagnostics"]) == code
                times.append(1000 * (time.monotonic() - start))
            median = statistics.median(times)
            met &= target(right and median < MOST_MILLISECONDS,
                          f"{median:4.0f} ms, of under {MOST_MILLISECONDS}: {file.relative_to(ROOT)}, "
                          f"{code or 'no'} error{'' if right else ' (not the right answer)'}")
    return met
