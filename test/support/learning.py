"""Training runs that are small enough for a test."""

from cali_nav.datasets.recognise import open_frames, open_labelled
from cali_nav.declarations import write_yaml
from cali_nav.learning.pools import labelled_pool, unlabelled_pool
from cali_nav.learning.recipe import Recipe

TINY = Recipe(
    network={"backbone": "mobilenetv4_conv_small_050", "input_size": (96, 64)},
    crop_size=(64, 64),
    batch_size=2,
    pretrained=False,
    mixed_precision=False,
    steps=8,
    warm_up=0,
    interval=2,
)


def recipe_file(folder, **changes):
    write_yaml(folder / "recipe.yaml", TINY.changed(changes).model_dump(mode="json"))
    return folder / "recipe.yaml"


def pools(source, target):
    data = open_labelled(source)
    labelled = labelled_pool([data], data.classes, TINY.kept_side)
    return labelled, unlabelled_pool([("target", open_frames(target))], TINY.kept_side)
