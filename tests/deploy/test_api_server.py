"""The manifests on a real API server, under the restricted Pod Security level."""

import copy
import os
import time
from pathlib import Path

import yaml

from tests.deploy.api_server import api_server, create
from tests.deploy.rendering import of_kind


def pod_from(controller):
    """What its controller would ask for. Pod Security refuses pods, and only warns of their templates."""
    template = copy.deepcopy(controller["spec"]["template"])
    for claim in (claim["metadata"]["name"] for claim in controller["spec"].get("volumeClaimTemplates", ())):
        volume = {"name": claim, "persistentVolumeClaim": {"claimName": claim}}
        template["spec"].setdefault("volumes", []).append(volume)
    template["metadata"] |= {key: controller["metadata"][key] for key in ("name", "namespace")}
    return {"apiVersion": "v1", "kind": "Pod", **template}


def test_every_object_and_every_pod_is_admitted(objects, tmp_path):
    account = {
        "apiVersion": "v1",
        "kind": "ServiceAccount",
        "metadata": {"name": "default", "namespace": "moot"},
    }
    pods = [pod_from(each) for each in of_kind(objects, "Deployment", "StatefulSet").values()]
    with api_server(tmp_path) as client:
        # KEDA's definition of a ScaledObject is not ours to ship.
        if definition := os.environ.get("MOOT_TEST_KEDA_CRD"):
            assert create(client, yaml.safe_load(Path(definition).read_text())).is_success
            time.sleep(3)
        known = [each for each in objects if definition or each["kind"] != "ScaledObject"]
        for body in [*sorted(known, key=lambda each: each["kind"] != "Namespace"), account, *pods]:
            response = create(client, body)
            assert (response.status_code, response.headers.get("warning")) == (201, None), response.text
        lax = pods[0]
        lax["metadata"]["name"] = "lax"
        del lax["spec"]["containers"][0]["securityContext"]
        assert 'violates PodSecurity \\"restricted' in create(client, lax).text
