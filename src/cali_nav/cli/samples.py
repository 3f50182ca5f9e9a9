"""`cali samples`: choosing frames to label, and their way to CVAT and back."""

import math
import sys
import tempfile
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections import Counter
from functools import partial
from pathlib import Path
from typing import get_args

from cali_nav.cli import options
from cali_nav.errors import InputError
from cali_nav.samples.settings import Score
from cali_nav.samples.store import Store


def declare(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(metavar="ACTION", required=True)

    pick = actions.add_parser("pick", help="store the frames that are most worth labelling")
    pick.add_argument("source", type=Path, metavar="FOLDER_VIDEO_OR_BAG")
    pick.add_argument("--share", type=_share, default=0.2, help="default: %(default)s")
    pick.add_argument("--out", type=Path, required=True, metavar="STORE")
    pick.add_argument("--score", choices=get_args(Score), default="default")
    options.add_model(pick)
    options.add_topic(pick)

    listing = actions.add_parser("list", help="list a store, and write its contact sheet")
    listing.add_argument("store", type=Path, metavar="STORE")
    listing.add_argument("--sheet", type=Path, metavar="F.html", help="default: in the store")

    export = actions.add_parser("export", help='write a zip for CVAT ("Segmentation mask 1.1")')
    export.add_argument("store", type=Path, metavar="STORE")
    export.add_argument("--out", type=Path, required=True, metavar="F.zip")
    export.add_argument("--unlabelled", action="store_true", help="leave out labelled samples")
    export.add_argument("--blank", action="store_true", help="without the model's pre-labels")

    importing = actions.add_parser("import", help="take labels from CVAT's export")
    importing.add_argument("store", type=Path, metavar="STORE")
    importing.add_argument("archive", type=Path, metavar="F.zip")
    importing.add_argument(
        "--new-class", action="append", default=[], metavar="NAME", help="it is not a misspelling"
    )
    importing.add_argument(
        "--uncorrected", action="store_true", help="also take pre-labels that nobody changed"
    )
    for action, handler in (
        (pick, _pick),
        (listing, _list),
        (export, _export),
        (importing, _import),
    ):
        action.set_defaults(act=handler)


def run(arguments: Namespace) -> int | None:
    return arguments.act(arguments)


def _share(text: str) -> float:
    try:
        share = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        share = math.nan
    if not 0 < share <= 1:
        raise ArgumentTypeError(f"'{text}' is not a share above 0 and up to 1, such as 0.2 or 20%")
    return share


def _pick(arguments: Namespace) -> int:
    from cali_nav.datasets.recognise import open_frames
    from cali_nav.perception.model import Model
    from cali_nav.samples.picking import best_of, impressions_of, store_frames
    from cali_nav.tuning import keep_freed_memory

    keep_freed_memory()
    frames = partial(open_frames, arguments.source, arguments.topic)
    model = Model(arguments.model, threads=1)
    if arguments.out.resolve().is_relative_to(arguments.source.resolve()):
        raise InputError(f"{arguments.out} is inside {arguments.source}. Choose another --out.")
    frames()
    store, faults = Store.open_or_create(arguments.out), list[InputError]()
    impressions = impressions_of(frames, model, faults.append)
    for fault in faults:
        print(f"cali samples: {fault}", file=sys.stderr)
    if not impressions:
        raise InputError(f"{arguments.source} holds no usable frames.")
    chosen = best_of(impressions, arguments.share, arguments.score)
    store_frames(frames, chosen, arguments.source, model, store)
    print(f"{len(chosen)} of {len(impressions)} frames are in {arguments.out}.")
    if len(chosen) < round(arguments.share * len(impressions)):
        print("The others are blurred, or near-duplicates of these.")
    return 2 if faults else 0


def _list(arguments: Namespace) -> None:
    from cali_nav.reporting.contact_sheet import write_contact_sheet

    samples = Store(arguments.store).samples()
    for sample in samples:
        print(f"{sample.record.score:.3f}  {sample.record.reason:15}{sample.state:10}{sample.name}")
    states = Counter(sample.state for sample in samples)
    print(f"{len(samples)} samples" + "".join(f", {n} {state}" for state, n in states.items()))
    sheet = arguments.sheet or arguments.store / "contact_sheet.html"
    write_contact_sheet(samples, arguments.store.resolve().name, sheet)
    print(f"Contact sheet: {sheet}")


def _export(arguments: Namespace) -> None:
    from cali_nav.samples.cvat_export import write_archive

    store, out = Store(arguments.store), arguments.out
    samples = [s for s in store.samples() if not (arguments.unlabelled and s.is_labelled)]
    if not samples:
        raise InputError(f"{store.root} has no samples to export.")
    # It may be the zip that somebody's labels came back in.
    if out.exists():
        raise InputError(f"{out} exists. Choose another --out, or delete it.")
    out.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out.parent, prefix=".cali-") as folder:
        samples = store.mark_exported(samples)
        with (staged := Path(folder) / "zip").open("wb") as file:
            write_archive(samples, file, prelabels=not arguments.blank)
        staged.rename(out)
    print(f'{len(samples)} samples are in {out}. Import it in CVAT as "Segmentation mask 1.1",')
    print('with "Convert masks to polygons" off: that would fill the holes in them.')


def _import(arguments: Namespace) -> None:
    from cali_nav.samples.cvat_import import read_archive

    store, meant = Store(arguments.store), [name.lower() for name in arguments.new_class]
    found = read_archive(arguments.archive, store, meant, arguments.uncorrected)
    store.label(found.labels)
    print(f"{len(found.labels)} samples were labelled.")
    if found.unpainted:
        print(f"{len(found.unpainted)} were left out: nothing is painted on them.")
    if found.uncorrected:
        print(
            f"{len(found.uncorrected)} were left out: they still are the model's own pre-labels. "
            "If those are right, add --uncorrected."
        )
    for name in sorted(found.new_classes):
        print(f"'{name}' is a new class. It blocks until class_costs gives it a cost.")
