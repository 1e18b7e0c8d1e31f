"""Makes one call of a mapped operator, by adding the mapped dimension to its batch."""

from collections.abc import Collection

from .overloads import Operator, Values


def in_one_batch(operator: Operator, values: Values, mapped: Collection[int]) -> Values | None:
    """The slots in `mapped` have one more dimension, at the front. None means a call for each."""
    ranks = {
        slot: values[slot].ndim - core - (slot in mapped)
        for slot, core in operator.batched
        if values[slot] is not None
    }
    if not operator.maps_batches or not ranks.keys() >= set(mapped) or min(ranks.values()) < 0:
        return None
    values = list(values)
    for slot in mapped:
        # Batches broadcast from their ends.
        values[slot] = values[slot][(slice(None), *[None] * (max(ranks.values()) - ranks[slot]))]
    return values
