import re
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from cali_nav.paths import SHARE
from cali_nav.reporting.reference import PAGE, reference_page

PAGES = [SHARE / "README.md", SHARE / "models/README.md", *sorted(SHARE.glob("docs/*.md"))]
WITHOUT_ROS = "import sys; sys.modules.update(rclpy=None, torch=None)\n"


def test_the_reference_page_is_current():
    assert PAGE.read_text() == reference_page(), "run: python -m cali_nav.reporting.reference"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(SHARE)))
def test_each_link_leads_to_a_file_and_its_heading(page):
    for name, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", page.read_text()):
        target = page.parent / name if name else page
        assert target.is_file()
        headings = re.findall(r"^#+ (.*)", target.read_text(), re.M) if anchor else []
        slugs = [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]
        assert not anchor or anchor in slugs, f"{name}#{anchor}"


def test_the_ten_lines_of_python_drive_along_a_trail_without_ros(tmp_path):
    (code,) = re.findall(r"```python\n(.*?)```", (SHARE / "docs/python.md").read_text(), re.S)
    assert len(code.splitlines()) <= 10
    missions = np.asarray(Image.open(SHARE / "docs/mission.jpg"))
    Image.fromarray(missions[:, : missions.shape[1] // 3]).save(tmp_path / "frame.jpg")
    printed = subprocess.check_output([sys.executable, "-c", WITHOUT_ROS + code], cwd=tmp_path)
    assert float(re.findall(rb"speed=([\d.]+)", printed)[-1]) > 0.1
