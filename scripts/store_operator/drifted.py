"""Operators that have drifted from store.kr, each in one way."""

from lab.api import Object
from store_operator.manager import Manager
from store_operator.reconciler import Reconciler, create_or_update


class WrongCount(Reconciler):
    def run_members(self, manager: Manager, store: Object, replicas: int) -> Object:
        return super().run_members(manager, store, replicas + 1)


class ExtraObject(Reconciler):
    def configure(self, manager: Manager, store: Object) -> None:
        super().configure(manager, store)
        create_or_update(manager, store, "Secret", "data", {"password": "c3RvcmU="})


class MissingWrite(Reconciler):
    def report(self, manager: Manager, store: Object, ready: bool) -> None:
        pass
