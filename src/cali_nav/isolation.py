"""Keeps a simulated mission away from real robots."""

import os
import random
import socket
from contextlib import suppress
from functools import cache

from cali_nav.errors import InputError

DOMAINS = range(61, 101)
"""Away from the low numbers that people choose, and with ports below Linux's ephemeral ones."""
_claims: list[socket.socket] = []


@cache
def enter_private_network(keep_users_domain: bool = False) -> str:
    """Puts this process and its children on loopback, in a ROS domain of their own.

    Returns a line that tells the user how to follow them there.
    """
    users = os.environ.get("ROS_DOMAIN_ID")
    domain = users if users and keep_users_domain else str(_claim_domain(users))
    network = {"ROS_DOMAIN_ID": domain, "ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST"}
    os.environ.update(network)
    # Each of these can lead off the machine whatever the discovery range says.
    for name in (
        "ROS_STATIC_PEERS",
        "ROS_DISCOVERY_SERVER",
        "FASTRTPS_DEFAULT_PROFILES_FILE",
        "CYCLONEDDS_URI",
    ):
        os.environ.pop(name, None)
    return "To reach the stack: export " + " ".join(f"{k}={v}" for k, v in network.items())


def _claim_domain(avoid: str | None) -> int:
    for domain in random.sample(DOMAINS, len(DOMAINS)):
        claim = socket.socket(socket.AF_UNIX)
        with suppress(OSError):
            # An abstract name leaves no file, and is released however the process ends.
            claim.bind(f"\0cali_nav_domain_{domain}")
            if str(domain) != avoid:
                _claims.append(claim)
                return domain
        claim.close()
    raise InputError(f"All {len(DOMAINS)} ROS domains for simulations are in use. End some first.")
