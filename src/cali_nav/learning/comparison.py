"""Whether a fine-tuned model may replace the old one."""

from collections.abc import Sequence
from dataclasses import dataclass

from cali_nav.perception.scores import Scores

NOISE = 0.01
"""A rise this small in the share of blocking pixels called free is within the labels' own error."""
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
        measures = {
            "blocking pixels": lambda scores: scores.blocking_called_free,
            "blocking pixels in the lower half": lambda scores: (
                scores.blocking_called_free_lower_half
            ),
        }
        return [
            f"On {self.place}, it calls {after:.1%} of the {what} free, up from {before:.1%}."
            for what, measure in measures.items()
            for before, after in [(measure(self.before), measure(self.after))]
            if before is not None and after is not None and after > before + NOISE
        ]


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
