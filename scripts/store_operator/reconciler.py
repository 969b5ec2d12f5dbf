"""Gives each Store a ConfigMap and a StatefulSet. store.kr is its model, request for request.

Its cleanup deletes by name, so on a stale view of an earlier Store it takes the StatefulSet of the present one.
"""

from dataclasses import dataclass

from lab.api import ApiError, Object, name_of
from store_operator.manager import Manager

FINALIZER = "example.com/cleanup"
OWNED = ("ConfigMap", "StatefulSet")


def stateful_set_spec(name: str, replicas: int) -> Object:
    labels = {"store": name}
    pod = {"containers": [{"name": "store", "image": "store:1"}]}
    return {"replicas": replicas, "selector": {"matchLabels": labels},
            "template": {"metadata": {"labels": labels}, "spec": pod}}


def create_or_update(manager: Manager, store: Object, kind: str, part: str, fields: Object,
                     first_fields: Object | None = None) -> Object:
    """Sets `fields` in a part of the object, such as its spec. A new object starts with `first_fields` too."""
    owners = [{"apiVersion": store["apiVersion"], "kind": "Store", "name": name_of(store),
               "uid": store["metadata"]["uid"], "controller": True}]
    seen = manager.get(kind, name_of(store))
    if not seen:
        metadata = {"name": name_of(store), "namespace": manager.namespace, "ownerReferences": owners}
        return manager.api.create({"kind": kind, "metadata": metadata, part: {**(first_fields or {}), **fields}})
    wanted = {**seen, "metadata": {**seen["metadata"], "ownerReferences": owners}, part: {**seen[part], **fields}}
    return seen if wanted == seen else manager.api.update(wanted)


def set_finalizer(manager: Manager, store: Object, is_wanted: bool) -> Object:
    finalizers = store["metadata"].get("finalizers", [])
    if (FINALIZER in finalizers) == is_wanted:
        return store
    store["metadata"]["finalizers"] = sorted(set(finalizers) ^ {FINALIZER})
    return manager.api.update(store)


@dataclass(frozen=True)
class Reconciler:
    confirms_uid: bool = False

    def __call__(self, manager: Manager, name: str) -> None:
        store = manager.get("Store", name)
        if not store:
            return
        if self.confirms_uid:
            live = manager.api.get("Store", name, manager.namespace)
            if not live or live["metadata"]["uid"] != store["metadata"]["uid"]:
                return
        if "deletionTimestamp" in store["metadata"]:
            self.clean_up(manager, name)
            set_finalizer(manager, store, False)
            return
        store = set_finalizer(manager, store, True)
        self.configure(manager, store)
        members = self.run_members(manager, store, store["spec"]["replicas"])
        self.report(manager, store, members["status"].get("readyReplicas", 0) == store["spec"]["replicas"])

    def clean_up(self, manager: Manager, name: str) -> None:
        try:
            manager.api.delete({"kind": "StatefulSet", "metadata": {"name": name, "namespace": manager.namespace}})
        except ApiError as error:
            if error.status != 404:
                raise

    def configure(self, manager: Manager, store: Object) -> None:
        create_or_update(manager, store, "ConfigMap", "data", {"members": str(store["spec"]["replicas"])})

    def run_members(self, manager: Manager, store: Object, replicas: int) -> Object:
        return create_or_update(manager, store, "StatefulSet", "spec", {"replicas": replicas},
                                stateful_set_spec(name_of(store), replicas))

    def report(self, manager: Manager, store: Object, ready: bool) -> None:
        if store.get("status", {}).get("ready", False) != ready:
            manager.api.update({**store, "status": {"ready": ready}}, "status")
