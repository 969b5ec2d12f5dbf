"""Stands in for the controller of a CSI driver of zonal disks. It makes and attaches whatever it is asked for."""

from contextlib import suppress

from lab.api import Api, ApiError, Object, name_of, namespace_of

DRIVER = "ebs.csi.aws.com"
ZONE = "topology.kubernetes.io/zone"
SELECTED_NODE = "volume.kubernetes.io/selected-node"
ASKS_FOR_ATTACHMENT = "volumes.kubernetes.io/controller-managed-attach-detach"


class Driver:
    def __init__(self, api: Api) -> None:
        self.api = api
        self.provisioned: set[str] = set()
        api.follow("PersistentVolumeClaim", self.provision)
        api.follow("VolumeAttachment", self.attach)

    def zone_for(self, claim: Object) -> str | None:
        """That of the node that the scheduler has chosen, or else the first that the class allows."""
        storage_class = self.api.request("GET", f"{self.api.path('StorageClass')}/{claim['spec']['storageClassName']}")
        if storage_class["volumeBindingMode"] == "WaitForFirstConsumer":
            name = claim["metadata"]["annotations"].get(SELECTED_NODE)
            node = name and self.api.get("Node", name)
            return str(node["metadata"]["labels"][ZONE]) if node else None
        return str(storage_class["allowedTopologies"][0]["matchLabelExpressions"][0]["values"][0])

    def provision(self, _: str, claim: Object) -> None:
        uid, spec = claim["metadata"]["uid"], claim["spec"]
        asked = claim["metadata"].get("annotations", {}).get("volume.kubernetes.io/storage-provisioner")
        if asked != DRIVER or uid in self.provisioned:
            return
        if not (zone := self.zone_for(claim)):
            with suppress(ApiError):  # The Node is gone, so the scheduler is to choose again.
                self.api.patch(claim, {"metadata": {"annotations": {SELECTED_NODE: None}}})
            return
        self.provisioned.add(uid)
        in_zone = {"matchExpressions": [{"key": ZONE, "operator": "In", "values": [zone]}]}
        self.api.create({"kind": "PersistentVolume", "metadata": {"name": f"pvc-{uid}"}, "spec": {
            **{key: spec[key] for key in ("accessModes", "storageClassName", "volumeMode")},
            "capacity": spec["resources"]["requests"], "csi": {"driver": DRIVER, "volumeHandle": uid},
            "claimRef": {"namespace": namespace_of(claim), "name": name_of(claim), "uid": uid},
            "nodeAffinity": {"required": {"nodeSelectorTerms": [in_zone]}}}})

    def attach(self, change: str, attachment: Object) -> None:
        if change == "ADDED":
            with suppress(ApiError):  # It may be gone again.
                self.api.patch(attachment, {"status": {"attached": True}}, "status")


def has_its_volumes(api: Api, pod: Object) -> bool:
    """Whether the attach-detach controller has told the node of each. It serves only the Nodes that ask it to."""
    claims = [volume["persistentVolumeClaim"]["claimName"]
              for volume in pod["spec"].get("volumes", []) if "persistentVolumeClaim" in volume]
    node = claims and api.get("Node", pod["spec"]["nodeName"])
    if not node or ASKS_FOR_ATTACHMENT not in node["metadata"].get("annotations", {}):
        return True
    attached = {volume["name"] for volume in node["status"].get("volumesAttached", [])}

    def is_attached(name: str) -> bool:
        claim = api.get("PersistentVolumeClaim", name, namespace_of(pod))
        volume = claim and "volumeName" in claim["spec"] and api.get("PersistentVolume", claim["spec"]["volumeName"])
        if not volume:
            return False
        source = volume["spec"].get("csi")
        return not source or f"kubernetes.io/csi/{source['driver']}^{source['volumeHandle']}" in attached

    return all(map(is_attached, claims))
