"""Plays the user of one Store, in a namespace of its own, and keeps the history."""

import threading
from collections.abc import Iterator
from pathlib import Path

from lab.api import Api, Object, name_of, owner_of, plural, wait_for
from lab.history import MARKER, History, version_of
from lab.kubelet import uid_of
from lab.plane import Plane
from store_operator.manager import Manager, Snapshot
from store_operator.reconciler import OWNED, Reconciler, stateful_set_spec

NAME = "db"
MADE = (*OWNED, "Secret")  # By any of the operators.


def markers() -> list[Object]:
    parts: Object = {"Store": {"spec": {"replicas": 1}}, "StatefulSet": {"spec": stateful_set_spec(MARKER, 0)}}
    return [{"kind": kind, "metadata": {"name": MARKER, "namespace": MARKER}, **parts.get(kind, {})}
            for kind in ("Store", *MADE)]


class LaggingApi(Api):
    """As a client of an API server whose cache stopped at a version. Writes and live reads go to etcd all the same."""

    def __init__(self, plane: Plane, version: int) -> None:
        super().__init__(plane.folder, plane.api.port, plane.api.release)
        self.version = version
        self.has_caught_up = threading.Event()

    def listing(self, kind: str, namespace: str = "", **query: str) -> tuple[list[Object], str]:
        return super().listing(kind, namespace, resourceVersion=str(self.version), resourceVersionMatch="Exact",
                               **query)

    def watch(self, kind: str, namespace: str = "", **query: str) -> Iterator[tuple[str, Object]]:
        self.has_caught_up.wait()
        yield from super().watch(kind, namespace, **query)


def is_settled(item: Object, owners: list[str]) -> bool:
    if "deletionTimestamp" in item["metadata"] or (owner_of(item) and owner_of(item)["uid"] not in owners):
        return False
    if item["kind"] != "StatefulSet":
        return True
    status, wanted = item["status"], item["spec"]["replicas"]
    return bool(status.get("observedGeneration") == item["metadata"]["generation"]
                and status["replicas"] == status.get("readyReplicas") == status["availableReplicas"] == wanted)


class Stage:
    def __init__(self, plane: Plane, history: History, namespace: str, reconciler: Reconciler) -> None:
        self.plane = plane
        self.api = plane.api
        self.history = history
        self.namespace = namespace
        self.reconciler = reconciler
        self.store = {"kind": "Store", "metadata": {"name": NAME, "namespace": namespace}}
        self.api.create({"kind": "Namespace", "metadata": {"name": namespace}})

    def operator(self, api: Api) -> Manager:
        return Manager(api, self.namespace, "Store", MADE, self.reconciler)

    def snapshot(self) -> Snapshot:
        return {kind: {name_of(item): item for item in self.api.items(kind, self.namespace)}
                for kind in ("Store", *MADE)}

    def await_rest(self, operator: Manager) -> None:
        def is_at_rest() -> bool:
            if not operator.is_idle():
                return False
            live = self.snapshot()
            items = [item for of_a_kind in live.values() for item in of_a_kind.values()]
            uids = [uid_of(item) for item in items]
            return (all(is_settled(item, uids) for item in items) and operator.is_idle(on=live)
                    and self.snapshot() == live)

        wait_for(f"{self.namespace} to come to rest", is_at_rest)

    def live_twice(self) -> None:
        """Creates the Store, edits it, deletes it and creates it again."""
        with self.operator(self.api) as operator:
            self.api.create({**self.store, "spec": {"replicas": 1}})
            self.await_rest(operator)
            self.api.patch(self.store, {"spec": {"replicas": 2}})
            self.await_rest(operator)
            self.api.delete(self.store)
            self.await_rest(operator)
            self.api.create({**self.store, "spec": {"replicas": 1}})
            self.await_rest(operator)

    def survives_a_stale_restart(self) -> bool:
        """Restarts on the view from just before the first Store went. Whether the second keeps its StatefulSet."""
        self.history.drain()
        end = next(event for event in self.history.events("Store", [self.namespace]) if event.change == "DELETED")
        before = self.snapshot()["StatefulSet"][NAME]
        lagging = LaggingApi(self.plane, version_of(end.item) - 1)
        with self.operator(lagging) as operator:
            wait_for("a pass on the stale view", lambda: operator.passes > 0, interval=0.02)
            lagging.has_caught_up.set()
            self.await_rest(operator)
        return uid_of(self.snapshot()["StatefulSet"][NAME]) == uid_of(before)

    def keep(self, folder: Path, trim: bool) -> None:
        self.history.drain()
        folder.mkdir(parents=True, exist_ok=True)
        for kind in ("Store", *MADE):
            file = folder / f"{plural(kind)}.json"
            file.unlink(missing_ok=True)
            if events := self.history.events(kind, [self.namespace]):
                file.write_text("".join(event.trimmed() if trim else event.line for event in events))
