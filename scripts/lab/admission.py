"""What a kubelet checks before it takes a pod: room, the nodeSelector and, from 1.24, NoExecute taints."""

import re
from fractions import Fraction

from lab.api import Object

UNITS = {"": 1, "m": Fraction(1, 1000), "k": 10**3, "M": 10**6, "G": 10**9, "Ki": 2**10, "Mi": 2**20, "Gi": 2**30}


def quantity(text: str) -> Fraction:
    unit = re.sub(r"^[0-9.]+", "", text)
    return Fraction(text.removesuffix(unit)) * Fraction(str(UNITS[unit]))


def request(pod: Object, resource: str) -> Fraction:
    if resource == "pods":
        return Fraction(1)
    requests = [container["resources"].get("requests", {}) for container in pod["spec"]["containers"]]
    return sum((quantity(each.get(resource, "0")) for each in requests), Fraction(0))


def tolerates(toleration: Object, taint: Object) -> bool:
    return (toleration.get("effect") in (None, taint["effect"]) and toleration.get("key") in (None, taint["key"])
            and (toleration.get("operator") == "Exists" or toleration.get("value") == taint.get("value")))


def rejection(pod: Object, node: Object, admitted: list[Object], release: tuple[int, ...]) -> str | None:
    """The reason that the pod's status gives, if the node turns it away."""
    for resource in ("pods", "cpu", "memory"):
        wanted = sum(request(each, resource) for each in [pod, *admitted])
        if wanted > quantity(node["status"]["allocatable"].get(resource, "0")):
            return f"OutOf{resource}"
    if not pod["spec"].get("nodeSelector", {}).items() <= node["metadata"].get("labels", {}).items():
        return "NodeAffinity"
    expelling = [taint for taint in node["spec"].get("taints", []) if taint["effect"] == "NoExecute"]
    tolerations = pod["spec"].get("tolerations", [])
    if release >= (1, 24) and not all(any(tolerates(each, taint) for each in tolerations) for taint in expelling):
        return "TaintToleration"
    return None
