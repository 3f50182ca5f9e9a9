"""What a model file says of how it was made."""

from typing import Any

from cali_nav.learning.pools import Pool
from cali_nav.learning.recipe import Recipe


def origin_of(
    method: str, recipe: Recipe, grouping: dict[str, Any] | None, source: Pool
) -> dict[str, Any]:
    """The entries that every method writes. The grouping is given whole: its file may change."""
    return {
        "method": method,
        "network": recipe.network.model_dump(),
        "recipe": recipe.model_dump(exclude={"network", "grouping"}),
        "grouping": grouping,
        "sources": source.contents,
    }
