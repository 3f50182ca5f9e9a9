import numpy as np
from PIL import Image

from cali_nav.perception.classes import CLASSES
from support.colour_model import PALETTE


def write_set(root, count=2, classes=CLASSES):
    """Pictures of sky over trail, painted in the classes' own colours."""
    for part in ("images", "labels"):
        (root / part).mkdir(parents=True)
    (root / "classes.txt").write_text("\n".join(classes))
    for index in range(count):
        is_sky = np.broadcast_to(np.arange(96)[:, None] < 24 + 8 * index, (96, 128))
        ids = np.where(is_sky, classes.index("sky"), classes.index("trail")).astype(np.uint8)
        Image.fromarray(PALETTE[is_sky * CLASSES.index("sky")]).save(root / f"images/{index}.png")
        Image.fromarray(ids).save(root / f"labels/{index}.png")
    return root
