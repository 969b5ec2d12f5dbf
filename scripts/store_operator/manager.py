"""What controller-runtime puts around a reconcile function: informer caches, and a work queue with one worker."""

import copy
import threading
from collections.abc import Callable, Sequence

from lab.api import Api, ApiError, Object, name_of, owner_of

RETRY_SECONDS = 0.05
Snapshot = dict[str, dict[str, Object]]  # By kind and name.


class Manager:
    """Runs in one namespace for a `with` block. A restart is a new Manager."""

    def __init__(self, api: Api, namespace: str, kind: str, owns: Sequence[str],
                 reconcile: Callable[["Manager", str], None]) -> None:
        self.api = api
        self.namespace = namespace
        self.kind = kind
        self.reconcile = reconcile
        self.caches: Snapshot = {each: {} for each in (kind, *owns)}
        self.queue: list[str] = []
        self.is_working = False
        self.is_stopped = False
        self.passes = 0
        self.error: Exception | None = None
        self.changed = threading.Condition()

    def __enter__(self) -> "Manager":
        for kind in self.caches:
            items, version = self.api.listing(kind, self.namespace)
            for item in items:
                self.handle("ADDED", item)
            self.spawn(self.inform, kind, version)
        self.worker = self.spawn(self.work)
        return self

    def __exit__(self, *_: object) -> None:
        with self.changed:
            self.is_stopped = True
            self.changed.notify_all()
        self.worker.join()
        if self.error:
            raise RuntimeError(f"the operator in {self.namespace} failed: {self.error!r}") from self.error

    def get(self, kind: str, name: str) -> Object | None:
        with self.changed:
            return copy.deepcopy(self.caches[kind].get(name))

    def is_idle(self, on: Snapshot | None = None) -> bool:
        with self.changed:
            return not self.queue and not self.is_working and on in (None, self.caches)

    def spawn(self, task: Callable[..., None], *arguments: str) -> threading.Thread:
        def run() -> None:
            try:
                task(*arguments)
            except Exception as error:
                if not self.is_stopped:
                    self.error = error

        thread = threading.Thread(target=run, daemon=True)
        thread.start()
        return thread

    def inform(self, kind: str, version: str) -> None:
        for change, item in self.api.watch(kind, self.namespace, resourceVersion=version):
            if self.is_stopped:
                return
            self.handle(change, item)
        raise ConnectionError(f"the watch of each {kind} ended")

    def handle(self, change: str, item: Object) -> None:
        with self.changed:
            if change == "DELETED":
                del self.caches[item["kind"]][name_of(item)]
            else:
                self.caches[item["kind"]][name_of(item)] = item
            if item["kind"] == self.kind:
                self.enqueue(name_of(item))
            elif owner_of(item).get("kind") == self.kind:
                self.enqueue(owner_of(item)["name"])

    def enqueue(self, name: str) -> None:
        with self.changed:
            if name not in self.queue:
                self.queue.append(name)
            self.changed.notify_all()

    def work(self) -> None:
        while True:
            with self.changed:
                self.is_working = False
                self.changed.wait_for(lambda: self.queue or self.is_stopped)
                if self.is_stopped:
                    return
                name = self.queue.pop(0)
                self.is_working = True
            try:
                self.reconcile(self, name)
            except ApiError:
                with self.changed:
                    self.changed.wait(RETRY_SECONDS)
                    self.enqueue(name)
            self.passes += 1
