"""Parameters of the hard sample recorder."""

from pathlib import Path
from typing import Literal

from pydantic import Field

from cali_nav.declarations import Declared, number
from cali_nav.paths import data_folder

Score = Literal["default", "entropy"]


class RecorderSettings(Declared):
    store: str = Field(
        default="", description="The samples' folder; empty for ~/.local/share/cali_nav/samples."
    )
    score: Score = Field(
        default="default", description="`entropy` is the paper's plain mean over the picture."
    )
    share: float = number(0.05, 0, 1, "", "Share of the frames looked at that are kept.")
    rate: float = number(2.0, 0.1, 10, "Hz", "Frames looked at each second.")
    history: float = number(3.0, 0, 10, "s", "Time saved from before a takeover or emergency stop.")
    quota: float = number(2000.0, 1, 1e7, "MB", "Disk space that the store may take.")

    @property
    def store_path(self) -> Path:
        return Path(self.store).expanduser() if self.store else data_folder() / "samples"
