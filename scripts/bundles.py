"""Manifests for the benchmark: Deployments of which no two are alike to the model."""
import json


def deployment(number: int) -> dict[str, object]:
    name = f"service-{number}"
    labels = {"app": name}
    pod: dict[str, object] = {
        # The model reads the grace period, so no two Deployments can share a search.
        "terminationGracePeriodSeconds": 10 + number,
        "containers": [{
            "name": "main",
            "image": f"example.com/{name}:1",
            "resources": {"requests": {"cpu": f"{50 + number}m", "memory": f"{64 + number}Mi"}},
        }],
    }
    if number % 4 == 1:
        apart = [{"topologyKey": "kubernetes.io/hostname", "labelSelector": {"matchLabels": labels}}]
        pod["affinity"] = {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": apart}}
    return {
        "apiVersion": "apps/v1",
        "kind": "Deployment",
        "metadata": {"name": name},
        "spec": {
            "replicas": 1 + number % 2,
            "selector": {"matchLabels": labels},
            "template": {"metadata": {"labels": labels}, "spec": pod},
        },
    }


def budget(number: int) -> dict[str, object]:
    name = f"service-{number}"
    return {
        "apiVersion": "policy/v1",
        "kind": "PodDisruptionBudget",
        "metadata": {"name": name},
        "spec": {"maxUnavailable": 1, "selector": {"matchLabels": {"app": name}}},
    }


def bundle(workloads: int) -> str:
    """Half have two replicas. Of those, half have anti-affinity and half a budget."""
    items = [deployment(number) for number in range(workloads)]
    items += [budget(number) for number in range(3, workloads, 4)]
    return json.dumps({"apiVersion": "v1", "kind": "List", "items": items}, indent=1)
