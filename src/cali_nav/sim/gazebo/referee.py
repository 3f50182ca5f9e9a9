"""Gives the judge Gazebo's truth, and walks the scene's people."""

from queue import SimpleQueue
from typing import Any

import numpy as np
from gz.msgs.contacts_pb2 import Contacts
from gz.msgs.odometry_pb2 import Odometry

from cali_nav.sim.gazebo.messages import pose_of, stamp_of
from cali_nav.sim.gazebo.mover import Mover, Places
from cali_nav.sim.gazebo.server import Server
from cali_nav.sim.judge import Judge
from cali_nav.sim.scenery.relief import ground_height


class Referee:
    def __init__(self, server: Server, judge: Judge) -> None:
        self._judge = judge
        self._began: float | None = None
        self._latest = 0.0
        self.mover = Mover(server.partition)
        # Queued, so that judging never holds up the thread that also carries the sensors.
        self._heard: SimpleQueue[Any] = SimpleQueue()
        server.node.subscribe(Odometry, "/truth", self._heard.put)
        server.node.subscribe(Contacts, "/contacts", self._heard.put)

    def start_clock(self) -> float:
        self._began = self._latest
        return self._began

    def catch_up(self) -> None:
        before = self._latest
        while not self._heard.empty():
            message = self._heard.get()
            if isinstance(message, Contacts):
                self._on_contacts(message)
            else:
                self._latest = stamp_of(message)
                if self._began is not None:
                    self._judge.observe(self._latest - self._began, pose_of(message))
        if self._latest != before and self._judge.scene.people:
            self._move_people()

    def _on_contacts(self, contacts: Contacts) -> None:
        for contact in contacts.contact:
            for name in (contact.collision1.name, contact.collision2.name):
                if name.startswith("obstacles::"):
                    kind = name.rpartition("::")[2].partition("_")[0]
                    self._judge.end("collided", f"Gazebo reported contact with a {kind}")

    def _move_people(self) -> None:
        places: Places = {}
        for index, (x, y) in enumerate(self._judge.crowd.positions.tolist()):
            height = float(ground_height(self._judge.scene, np.array([x, y])))
            places[f"person_{index}"] = x, y, height
        self.mover.move(places)
