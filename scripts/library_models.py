"""Manifests whose exact search has over a million states, each for another part of the library."""
import json
from dataclasses import dataclass
from pathlib import Path

import bundles


def app(kind: str, replicas: int, image: str) -> dict[str, object]:
    labels = {"app": "service-0"}
    pod = {"containers": [{"name": "main", "image": image, "resources": {"requests": {"cpu": "250m"}}}]}
    return {
        "apiVersion": "apps/v1",
        "kind": kind,
        "metadata": {"name": "service-0"},
        "spec": {"replicas": replicas, "selector": {"matchLabels": labels},
                 "template": {"metadata": {"labels": labels}, "spec": pod}},
    }


@dataclass
class Model:
    name: str
    kind: str
    replicas: int
    options: str
    rolls_out: bool = False

    def write(self) -> list[str]:
        """Returns the arguments that check it from the current folder."""
        items = [app(self.kind, self.replicas, "web:1"), bundles.budget(0)]
        Path("app.json").write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": items}))
        Path("next.json").write_text(json.dumps(app(self.kind, self.replicas, "web:2")))
        return ["app.json", *self.options.split(), *(["--event", "apply:next.json"] if self.rolls_out else [])]


MODELS = [
    Model("a rollout of 9 replicas", "Deployment", 9, "--nodes 2", rolls_out=True),
    Model("a drain during a rollout of 3", "Deployment", 3, "--nodes 2 --event drain:any", rolls_out=True),
    Model("an upgrade while 8 are installed", "StatefulSet", 8, "--nodes 2 --event drain:each --start empty"),
    Model("crashes and a kubelet's restart under 5", "StatefulSet", 5,
          "--nodes 2 --fault container-crash=2 --fault kubelet-restart=1"),
    Model("an autoscaler beside 6", "Deployment", 6, "--nodes 2 --autoscaler 1.34"),
]
