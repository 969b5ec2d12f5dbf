"""Follows the real EndpointSlices, as a proxy would."""

from collections import defaultdict

from lab.api import Api, Object, name_of, namespace_of


class Endpoints:
    def __init__(self, api: Api) -> None:
        self.slices: dict[tuple[str, str], dict[str, int]] = defaultdict(dict)
        self.totals: dict[tuple[str, str], list[int]] = defaultdict(lambda: [0])
        api.follow("EndpointSlice", self.note)

    def note(self, change: str, item: Object) -> None:
        service = namespace_of(item), item["metadata"]["labels"]["kubernetes.io/service-name"]
        # A pod that has none of the Service's named ports is listed too, in a slice with no port to send to.
        endpoints = item["endpoints"] if change != "DELETED" and item["ports"] else None
        self.slices[service][name_of(item)] = sum(each["conditions"]["ready"] for each in endpoints or [])
        self.totals[service].append(sum(self.slices[service].values()))

    def ready(self, namespace: str, service: str) -> int:
        return self.totals[namespace, service][-1]

    def has_gone_dark(self, namespace: str, service: str) -> bool:
        totals = self.totals[namespace, service].copy()
        return any(before > 0 and after == 0 for before, after in zip(totals, totals[1:]))
