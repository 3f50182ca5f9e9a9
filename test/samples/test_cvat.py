import io
import random
import shutil
import subprocess
import sys
import zipfile
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from cali_nav.datasets.recognise import open_labelled
from cali_nav.paths import SHARE
from cali_nav.perception.classes import CLASSES
from cali_nav.samples.sample import files_of
from cali_nav.samples.store import Store
from support.commands import cali
from support.samples import LABELS, contents, record, store_with

NAMES = ["drive 1.left", "café <b>"]


@pytest.fixture
def store(tmp_path):
    return store_with(tmp_path / "store", NAMES).root


@pytest.fixture(scope="session")
def datumaro():
    """The Python of an environment that has it, built on first use."""
    pins = SHARE / "environment/datumaro.txt"
    folder = Path(sys.prefix) / f"datumaro-{zlib.crc32(pins.read_bytes())}"
    if not (folder / "complete").exists():
        subprocess.run([sys.executable, "-m", "venv", "--clear", folder], check=True)
        subprocess.run(
            [folder / "bin/python", "-I", "-m", "pip", "install", "-qr", pins], check=True
        )
        (folder / "complete").touch()
    return folder / "bin/python"


def labels_of(store):
    """The class at the top, middle and bottom of each labelled sample."""
    data = open_labelled(store)
    columns = (data.load(sample, data.classes)[1][[5, 30, 55], 0] for sample in data.samples)
    return [[None if i == 255 else data.classes[i] for i in column] for column in columns]


def mask(*colours, mode="RGB", width=80):
    rows = np.array(colours, np.uint8).repeat(20, axis=0)[:, None].repeat(width, axis=1)
    picture, file = Image.fromarray(rows), io.BytesIO()
    (picture.quantize() if mode == "P" else picture.convert(mode)).save(file, "PNG")
    return file.getvalue()


def archive(path, entries):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as file:
        for name, content in entries.items():
            file.writestr(name, content)
    return path


BLACK, BLUE, BROWN = (0, 0, 0), (0, 0, 9), (90, 60, 0)
GOOD = {
    "labelmap.txt": "background:0,0,0::\nwater:0,0,9::\ntrail:90,60,0::\n",
    **{f"SegmentationClass/{name}.png": mask(BLACK, BLUE, BROWN) for name in NAMES},
}
LAST = f"SegmentationClass/{NAMES[1]}.png"


@pytest.mark.timeout(900)
def test_datumaro_reads_our_prelabels_and_we_read_its_export(datumaro, store, tmp_path):
    assert cali("samples", "export", store, "--out", tmp_path / "out.zip") == 0
    shutil.unpack_archive(tmp_path / "out.zip", tmp_path / "task")
    script = Path(__file__).with_name("with_datumaro.py")
    command = [datumaro, "-I", script, tmp_path / "task", tmp_path / "painted"]
    seen = subprocess.check_output(command, encoding="utf-8").splitlines()
    assert sorted(seen) == sorted(f"{name}|sky|grass|trail" for name in NAMES)
    back = shutil.make_archive(tmp_path / "back", "zip", tmp_path / "painted")
    assert cali("samples", "import", store, back) == 0
    assert labels_of(store) == [["fence", None, "water"]] * 2


@pytest.mark.parametrize("blank", [[], ["--blank"]])
def test_an_export_has_rgb_masks_with_every_colour_declared(store, tmp_path, blank):
    assert cali("samples", "export", store, "--out", tmp_path / "out.zip", *blank) == 0
    with zipfile.ZipFile(tmp_path / "out.zip") as file:
        lines = file.read("labelmap.txt").decode().splitlines()[1:]
        assert lines[0] == "background:0,0,0::"
        declared = {tuple(map(int, line.split(":")[1].split(","))) for line in lines}
        for name in NAMES:
            picture = Image.open(file.open(f"SegmentationClass/{name}.png"))
            assert picture.mode == "RGB"
            assert picture.size == Image.open(file.open(f"JPEGImages/{name}.jpg")).size
            assert len({colour for _, colour in picture.getcolors()} & declared) == 3 - 2 * len(
                blank
            )


@pytest.mark.parametrize("seed", range(12))
def test_an_export_as_people_really_hand_it_back_gives_the_same_labels(store, tmp_path, seed):
    rng = random.Random(seed)
    colours = rng.sample([BLACK, BLUE, BROWN, (255, 255, 255), (7, 7, 7)], 3)
    names = "background", rng.choice(["water", "Water"]), "trail"
    lines = [
        f"{n}{rng.choice([':', ': '])}{r},{g},{b}::"
        for n, (r, g, b) in zip(names, colours, strict=True)
    ]
    lines = rng.sample([*lines, "# label:color_rgb:parts:actions", "unused:1,2,3::", ""], 6)
    text = rng.choice(["\n", "\r\n"]).join(lines).encode(rng.choice(["utf-8", "utf-8-sig"]))
    wrapper, painted = (
        rng.choice(["", "my task.v2/"]),
        mask(*colours, mode=rng.choice(["RGB", "RGBA", "P"])),
    )
    entries = {f"{wrapper}labelmap.txt": text, f"__MACOSX/{wrapper}._labelmap.txt": "litter"}
    for name in (NAMES[0], rng.choice([NAMES[1], NAMES[1].replace("é", "e\u0301")])):
        entries[f"{wrapper}SegmentationClass/{name}.{rng.choice(['png', 'PNG'])}"] = painted
        entries[f"{wrapper}SegmentationClass/._{name}.png"] = "litter"
        entries[f"{wrapper}SegmentationObject/{name}.png"] = mask(BLUE, BLUE, BLUE)
    path = archive(tmp_path / "in.zip", entries)
    if rng.random() < 0.3:
        shutil.unpack_archive(path, path := tmp_path / "unpacked")
    assert cali("samples", "import", store, path) == 0
    assert labels_of(store) == [[None, "water", "trail"]] * 2


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({LAST: mask(BLACK, BLUE, (1, 2, 3))}, "colour (1, 2, 3)"),
        ({LAST: mask(BLACK, BLUE, BROWN, width=40)}, "is 40×60"),
        ({LAST: GOOD[LAST][:70]}, "cannot be read"),
        ({"SegmentationClass/stranger.png": GOOD[LAST]}, "of no sample"),
        ({f"again/{LAST}": GOOD[LAST]}, "label the same sample"),
        ({"labelmap.txt": GOOD["labelmap.txt"] + "rock:0,0,9::"}, "both water and rock"),
        ({"labelmap.txt": GOOD["labelmap.txt"].replace("trail", "traill")}, "If you mean 'trail'"),
        ({f"JPEGImages/{NAMES[0]}.jpg": GOOD[LAST]}, "is not the picture in"),
        ({"labelmap.txt": "water=blue"}, "name:R,G,B"),
        ({"other/labelmap.txt": ""}, "one labelmap.txt"),
    ],
)
def test_a_bad_import_names_the_cause_and_changes_nothing(store, tmp_path, capsys, changes, cause):
    before = contents(store)
    assert cali("samples", "import", store, archive(tmp_path / "in.zip", GOOD | changes)) == 2
    assert cause in capsys.readouterr().err
    assert contents(store) == before


def test_a_class_named_background_stays_apart_from_what_is_not_painted(tmp_path):
    store = Store.open_or_create(tmp_path / "store")
    store.add(
        "a",
        files_of(record(), np.zeros((60, 80, 3), np.uint8), LABELS, ("background", *CLASSES[1:])),
    )
    assert cali("samples", "export", store.root, "--out", tmp_path / "out.zip") == 0
    shutil.unpack_archive(tmp_path / "out.zip", task := tmp_path / "task")
    painted = np.array(Image.open(task / "SegmentationClass/a.png"))
    painted[:20] = BLACK
    Image.fromarray(painted).save(task / "SegmentationClass/a.png")
    assert cali("samples", "import", store.root, task) == 0
    assert labels_of(store.root) == [[None, "grass", "background"]]


def test_a_later_import_loses_no_earlier_labels(store, tmp_path):
    assert cali("samples", "export", store, "--out", tmp_path / "prelabels.zip") == 0
    assert cali("samples", "import", store, archive(tmp_path / "1.zip", GOOD)) == 0
    first = (store / "samples" / NAMES[0] / "labels.png").read_bytes()
    assert cali("samples", "import", store, tmp_path / "prelabels.zip") == 0
    assert labels_of(store) == [[None, "water", "trail"]] * 2
    again = {f"SegmentationClass/{NAMES[0]}.png": mask(BLUE, BLUE, BLUE), LAST: mask(*[BLACK] * 3)}
    assert cali("samples", "import", store, archive(tmp_path / "2.zip", GOOD | again)) == 0
    assert labels_of(store) == [["water"] * 3, [None, "water", "trail"]]
    assert (store / "samples" / NAMES[0] / "labels.1.png").read_bytes() == first
    assert cali("samples", "export", store, "--out", tmp_path / "2.zip") == 2


def test_the_contact_sheet_shows_every_sample_and_names_stay_text(store, capsys):
    assert cali("samples", "list", store) == 0
    assert NAMES[1] in capsys.readouterr().out
    sheet = (store / "contact_sheet.html").read_text("utf-8")
    assert (sheet.count("<img"), "café &lt;b&gt;" in sheet) == (4, True)


@pytest.mark.parametrize(("shift", "taken"), [(0, False), (1, False), (4, True)])
def test_pre_labels_count_as_corrected_only_if_a_border_has_moved(store, tmp_path, shift, taken):
    """CVAT's polygons move each border a little."""
    rows = np.array([(1, 1, 1), (2, 2, 2), (3, 3, 3)], np.uint8).repeat(
        [20 + shift, 20 - shift, 20], 0
    )
    file = io.BytesIO()
    Image.fromarray(rows[:, None].repeat(80, axis=1)).save(file, "PNG")
    entries = {"labelmap.txt": "sky:1,1,1::\ngrass:2,2,2::\ntrail:3,3,3::\n", LAST: file.getvalue()}
    assert cali("samples", "import", store, archive(tmp_path / "back.zip", entries)) == 0
    assert any((sample / "labels.png").exists() for sample in store.glob("samples/*")) == taken
