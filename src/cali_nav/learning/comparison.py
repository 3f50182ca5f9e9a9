"""Whether a fine-tuned model may replace the old one."""

from collections.abc import Sequence
from dataclasses import dataclass

from cali_nav.perception.scores import Scores

NOISE = 0.01
"""A rise this small in the share of blocking pixels called free is within the labels' own error."""
CLASS_NOISE, MEASURABLE = 0.05, 0.002
"""The same for one class, which is checked if it has this share of the labelled pixels."""
FORGETTING = 0.05
"""The most mIoU that the old places may lose."""


@dataclass(frozen=True)
class Change:
    place: str
    before: Scores
    after: Scores

    @property
    def gain(self) -> float:
        return (self.after.miou or 0) - (self.before.miou or 0)

    @property
    def dangers(self) -> list[str]:
        """Each measure by which the new model calls more of what blocks free."""
        old, new = self.before, self.after
        measures = [
            ("all that blocks", old.blocking_called_free, new.blocking_called_free, NOISE),
            (
                "what blocks in the lower half",
                old.blocking_called_free_lower_half,
                new.blocking_called_free_lower_half,
                NOISE,
            ),
            # Vegetation rules the totals, and would hide the loss of every rock.
            *(
                (f"the class {name}", old.called_free.get(name), share, CLASS_NOISE)
                for name, share in new.called_free.items()
                if new.shares[name] >= MEASURABLE
            ),
        ]
        return [
            f"On {self.place}, it calls {after:.1%} of {what} free, up from {before:.1%}."
            for what, before, after, noise in measures
            if before is not None and after is not None and after > before + noise
        ]

    @property
    def unchecked(self) -> list[str]:
        rare = [name for name in self.after.called_free if self.after.shares[name] < MEASURABLE]
        text = f"Not checked on {self.place}: {', '.join(rare)}, too rare in its held-out frames."
        return [text] if rare else []


def objections(new_place: Change, old_places: Sequence[Change]) -> list[str]:
    found = []
    for change, allowed in [(new_place, NOISE), *((old, FORGETTING) for old in old_places)]:
        found += change.dangers
        if change.gain < -allowed:
            found.append(
                f"On {change.place}, its mIoU is {change.after.miou:.3f}, "
                f"down from {change.before.miou:.3f}."
            )
    return found
