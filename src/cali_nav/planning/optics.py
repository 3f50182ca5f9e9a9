"""Which calibration is in force, and the scanner that fits it."""

from pathlib import Path
from typing import Any

from cali_nav.errors import InputError
from cali_nav.geometry.arrays import Size
from cali_nav.geometry.camera import Camera
from cali_nav.geometry.lens import Lens
from cali_nav.geometry.mount import CameraMount
from cali_nav.perception.calibration import lens_of_message, load_calibration
from cali_nav.planning.ground_scan import GroundScanner
from cali_nav.planning.settings import PlannerSettings


class Optics:
    """A calibration file goes before whatever the camera says."""

    def __init__(self, mount: CameraMount) -> None:
        self.lens: Lens | None = None
        self._mount = mount
        self._fault = (
            "nothing has arrived on camera/camera_info. Set calibration_file if nothing will."
        )
        self._scanner: GroundScanner | None = None
        self._scanned: tuple[Lens, Size] | None = None

    @property
    def camera(self) -> Camera | None:
        """That of the last frame."""
        return self._scanner.camera if self._scanner else None

    def configure(self, settings: PlannerSettings) -> None:
        file = settings.calibration_file
        self._lens_from_file = load_calibration(Path(file).expanduser()) if file else None
        self._settings, self._scanner = settings, None

    def hear_camera_info(self, info: Any) -> None:
        try:
            self.lens = lens_of_message(info)
        except InputError as error:
            self.lens, self._fault = None, str(error)

    def scanner_for(self, size: Size) -> GroundScanner:
        if (lens := self._lens_from_file or self.lens) is None:
            raise InputError(self._fault)
        if self._scanner is None or self._scanned != (lens, size):
            self._scanner = GroundScanner(Camera(lens.resized(*size), self._mount), self._settings)
            self._scanned = lens, size
        return self._scanner
