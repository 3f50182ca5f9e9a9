import re
import shutil
import subprocess

import pytest
from ruamel.yaml import YAML

from cali_nav.bringup import Bringup
from cali_nav.paths import SHARE


@pytest.fixture(scope="module")
def services():
    if not shutil.which("docker-compose"):
        pytest.skip("needs Debian's docker-compose")
    profiles = [word for name in ("gpu", "sim", "upstream") for word in ("--profile", name)]
    command = [shutil.which("docker-compose"), *profiles, "config"]
    return YAML(typ="safe").load(subprocess.check_output(command, cwd=SHARE, env={}))["services"]


def test_every_service_has_a_health_check_and_does_not_run_as_root(services):
    assert services.keys() == {"ros1_bridge", "stack", "stack_gpu", "sim", "upstream_bridge"}
    for service in services.values():
        assert service["healthcheck"]["test"]
        recipe = (SHARE / service["build"]["dockerfile"]).read_text() if "build" in service else ""
        assert (service.get("user") or re.findall(r"^USER (\w+)", recipe, re.M)[-1]) in (
            "cali",
            "1000",
        )


@pytest.mark.parametrize("name", ["stack", "stack_gpu", "sim"])
def test_each_stack_service_has_launch_arguments_that_are_accepted(services, name):
    def outside(word):
        return word.replace("/models/", f"{SHARE}/models/")

    bringup = Bringup.parse(
        dict(outside(word).split(":=") for word in services[name]["command"][2:])
    )
    assert (bringup.sim, bringup.armed) == (name == "sim", None)
