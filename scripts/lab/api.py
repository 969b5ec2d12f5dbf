"""A small client of the API server on loopback. Objects are plain JSON, and every method is safe in any thread."""

import http.client
import json
import ssl
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlencode

Object = dict[str, Any]
T = TypeVar("T")

GROUP_VERSIONS = {
    "Namespace": "v1", "Node": "v1", "Pod": "v1", "Event": "v1", "Service": "v1", "ServiceAccount": "v1",
    "ResourceQuota": "v1", "LimitRange": "v1", "PersistentVolume": "v1", "PersistentVolumeClaim": "v1",
    "ConfigMap": "v1", "Secret": "v1",
    "Job": "batch/v1", "CronJob": "batch/v1",
    "Deployment": "apps/v1", "ReplicaSet": "apps/v1", "StatefulSet": "apps/v1", "DaemonSet": "apps/v1",
    "ControllerRevision": "apps/v1",
    "PodDisruptionBudget": "policy/v1", "Eviction": "policy/v1",
    "EndpointSlice": "discovery.k8s.io/v1", "PriorityClass": "scheduling.k8s.io/v1",
    "StorageClass": "storage.k8s.io/v1", "CSINode": "storage.k8s.io/v1", "VolumeAttachment": "storage.k8s.io/v1",
    "ValidatingWebhookConfiguration": "admissionregistration.k8s.io/v1",
    "CustomResourceDefinition": "apiextensions.k8s.io/v1", "Store": "example.com/v1",
}
BETA_IN_1_18 = ("CronJob", "PodDisruptionBudget", "Eviction")
CLUSTER_SCOPED = ("Namespace", "Node", "PersistentVolume", "PriorityClass", "StorageClass", "CSINode",
                  "VolumeAttachment", "ValidatingWebhookConfiguration", "CustomResourceDefinition")


class ApiError(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(f"{status}: {message}")
        self.status = status

    @property
    def reason(self) -> str:
        """The message of the Status that the server sent."""
        text = str(self)
        return str(json.loads(text[text.index("{"):])["message"])


def plural(kind: str) -> str:
    return kind.lower() + ("es" if kind.endswith("s") else "s")


def name_of(item: Object) -> str:
    return str(item["metadata"]["name"])


def namespace_of(item: Object) -> str:
    return str(item["metadata"].get("namespace", "default"))


def owner_of(item: Object) -> Object:
    """Empty if it has none."""
    owner: Object = item["metadata"].get("ownerReferences", [{}])[0]
    return owner


def wait_for(what: str, probe: Callable[[], T | None], seconds: float = 60, interval: float = 0.2) -> T:
    """The first true value that `probe` returns."""
    deadline = time.monotonic() + seconds
    while not (found := probe()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds} s for {what}")
        time.sleep(interval)
    return found


class Api:
    """Methods that act on an object take the object, of which they need the kind, name and namespace."""

    def __init__(self, folder: Path, port: int, release: str) -> None:
        self.port = port
        self.release = release
        self.tls = ssl.create_default_context(cafile=folder / "tls.crt")
        self.token = (folder / "token").read_text().strip()

    def group_version(self, kind: str) -> str:
        return GROUP_VERSIONS[kind] + ("beta1" if self.release == "1.18" and kind in BETA_IN_1_18 else "")

    def path(self, kind: str, namespace: str = "") -> str:
        version = self.group_version(kind)
        scope = f"/namespaces/{namespace}" if namespace and kind not in CLUSTER_SCOPED else ""
        return f"/{'api' if version == 'v1' else 'apis'}/{version}{scope}/{plural(kind)}"

    def path_of(self, item: Object) -> str:
        return f"{self.path(item['kind'], namespace_of(item))}/{name_of(item)}"

    def connect(self, method: str, path: str, body: Object | None, timeout: float | None) -> http.client.HTTPConnection:
        connection = http.client.HTTPSConnection("127.0.0.1", self.port, context=self.tls, timeout=timeout)
        content_type = "application/merge-patch+json" if method == "PATCH" else "application/json"
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": content_type, "User-Agent": "lab"}
        connection.request(method, path, None if body is None else json.dumps(body), headers)
        return connection

    def request(self, method: str, path: str, body: Object | None = None) -> Object:
        with closing(self.connect(method, path, body, timeout=60)) as connection:
            response = connection.getresponse()
            text = response.read().decode()
        if response.status >= 300:
            raise ApiError(response.status, f"{method} {path}: {text}")
        answer: Object = json.loads(text)
        return answer

    def get(self, kind: str, name: str, namespace: str = "default") -> Object | None:
        try:
            return self.request("GET", f"{self.path(kind, namespace)}/{name}")
        except ApiError as error:
            if error.status == 404:
                return None
            raise

    def items(self, kind: str, namespace: str = "", **query: str) -> list[Object]:
        """Lists a kind, by default in every namespace. A query is such as labelSelector="app=web"."""
        return self.listing(kind, namespace, **query)[0]

    def listing(self, kind: str, namespace: str = "", **query: str) -> tuple[list[Object], str]:
        """The items, and the version from which a watch goes on."""
        listing = self.request("GET", f"{self.path(kind, namespace)}?{urlencode(query)}")
        items = [{"apiVersion": listing["apiVersion"], "kind": kind, **item} for item in listing["items"]]
        return items, listing["metadata"]["resourceVersion"]

    def create(self, item: Object) -> Object:
        path = self.path(item["kind"], namespace_of(item))
        return self.request("POST", path, {**item, "apiVersion": self.group_version(item["kind"])})

    def create_node(self, node: Object) -> Object:
        """Waits until the not-ready taint that admission gives to a new Node has been taken off again."""
        def untainted() -> Object | None:
            current = self.request("GET", self.path_of(node))
            keys = [taint["key"] for taint in current["spec"].get("taints", [])]
            return None if "node.kubernetes.io/not-ready" in keys else current

        self.create(node)
        return wait_for(f"Node {name_of(node)} to be ready", untainted)

    def update(self, item: Object, subresource: str = "") -> Object:
        """Conflicts unless the item has the latest resourceVersion."""
        return self.request("PUT", f"{self.path_of(item)}/{subresource}".rstrip("/"), item)

    def patch(self, item: Object, change: Object, subresource: str = "") -> Object:
        """A JSON merge patch: lists are replaced, None removes, and a metadata.resourceVersion is a precondition."""
        return self.request("PATCH", f"{self.path_of(item)}/{subresource}".rstrip("/"), change)

    def delete(self, item: Object, grace: int | None = None) -> Object:
        """Deletes dependents in the background, as kubectl does. An item with a uid never stands for a namesake."""
        options = {"propagationPolicy": "Background", "gracePeriodSeconds": grace,
                   "preconditions": {"uid": item["metadata"].get("uid")}}
        return self.request("DELETE", self.path_of(item), options)

    def evict(self, pod: Object) -> int:
        """The HTTP status: 201 if the pod is evicted, 429 if a budget forbids it, 500 if it has several."""
        eviction = {"apiVersion": self.group_version("Eviction"), "kind": "Eviction"}
        return self.post_to(pod, "eviction", eviction)

    def bind(self, pod: Object, node: str) -> int:
        """The HTTP status: 201, or 409 if the pod is bound already."""
        return self.post_to(pod, "binding", {"apiVersion": "v1", "kind": "Binding", "target": {"name": node}})

    def post_to(self, pod: Object, subresource: str, body: Object) -> int:
        try:
            self.request("POST", f"{self.path_of(pod)}/{subresource}", {**body, "metadata": {"name": name_of(pod)}})
        except ApiError as error:
            if error.status in (404, 409, 429, 500):
                return error.status
            raise
        return 201

    def follow(self, kind: str, react: Callable[[str, Object], None]) -> None:
        """Hands each event to `react` in a thread of its own, for as long as the server lasts."""
        def run() -> None:
            with suppress(OSError, http.client.HTTPException):
                for change, item in self.watch(kind):
                    react(change, item)

        threading.Thread(target=run, daemon=True).start()

    def watch(self, kind: str, namespace: str = "", **query: str) -> Iterator[tuple[str, Object]]:
        """Each event's type and object, starting with what exists. It ends after timeoutSeconds, or with the server."""
        # Without a resourceVersion, the server waits for its cache to catch up, which this etcd never tells it has.
        path = f"{self.path(kind, namespace)}?{urlencode({'watch': 'true', 'resourceVersion': '0', **query})}"
        with closing(self.connect("GET", path, None, timeout=None)) as connection:
            response = connection.getresponse()
            if response.status != 200:
                raise ApiError(response.status, f"GET {path}: {response.read().decode()}")
            for line in response:
                event = json.loads(line)
                if event["type"] == "ERROR":
                    raise ApiError(event["object"]["code"], event["object"]["message"])
                yield event["type"], event["object"]
