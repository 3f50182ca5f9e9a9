"""Does with a zip what CVAT does, by CVAT's own library. Runs in Datumaro's environment."""

import sys

import datumaro
import numpy as np

source, out = sys.argv[1:]
task = datumaro.Dataset.import_from(source, "voc_segmentation")
names = [label.name for label in task.categories()[datumaro.AnnotationType.label]]
painted = []
for item in task:
    seen = np.full(item.media.size, "", object)
    for mask in item.annotations:
        seen[mask.image > 0] = names[mask.label]
    print(item.id, *seen[[5, 30, 55], 0], sep="|")
    # A person redraws it: a puddle and a new class, and the rest unpainted.
    puddle, fence = np.zeros((2, *item.media.size), bool)
    puddle[40:], fence[:10] = True, True
    masks = [datumaro.Mask(puddle, label=1, id=1), datumaro.Mask(fence, label=0, id=2)]
    painted.append(item.wrap(annotations=masks))
result = datumaro.Dataset.from_iterable(painted, categories=["Fence", "water"])
result.export(out, "voc_segmentation", label_map="source", apply_colormap=True, save_media=True)
