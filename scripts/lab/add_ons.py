"""What a cluster has besides its control plane and kubelets, and the creation of objects that rely on it."""

from collections.abc import Callable

from lab.api import Object, name_of, wait_for
from lab.csi import Driver
from lab.endpoints import Endpoints
from lab.plane import Plane
from lab.webhook import Webhooks

# Until then a quota refuses every pod, and a claim can miss its volume and wait for the next round.
IS_IN_FORCE: dict[str, Callable[[Object], object]] = {
    "ResourceQuota": lambda status: "used" in status,
    "PersistentVolume": lambda status: status["phase"] != "Pending",
}


class AddOns:
    def __init__(self, plane: Plane) -> None:
        self.api = plane.api
        if self.api.release != "1.18":
            self.driver = Driver(self.api)
            self.endpoints = Endpoints(self.api)
            self.webhooks = Webhooks(plane.folder, self.endpoints)

    def create(self, item: Object) -> None:
        kind = item["kind"]
        if kind == "Node":
            self.api.create_node(item)
        else:
            self.api.create(self.webhooks.redirected(item) if "webhooks" in item else item)
        if kind in IS_IN_FORCE:
            wait_for(f"{kind} {name_of(item)}",
                     lambda: IS_IN_FORCE[kind](self.api.request("GET", self.api.path_of(item))["status"]))
