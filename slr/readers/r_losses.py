"""Describe what the conversion of an R object changes or drops, for the reader's warning."""

from collections.abc import Iterator

import numpy as np

from slr.columns.values import SECONDS_PER_DAY
from slr.errors import listing
from slr.readers.r_nodes import Node
from slr.readers.r_times import MAX_SECONDS, find_time_zone

# Classes that are converted, or whose stored values are their meaning. Subclasses count too.
_SUPPORTED_CLASSES = frozenset(
    """factor Date POSIXct difftime integer64 Period Duration ts zoo yearmon yearqtr table matrix
    array noquote haven_labelled labelled numeric double integer logical character""".split()
)
_STRUCTURAL_ATTRIBUTES = frozenset("class .S3Class names row.names dim dimnames levels tsp".split())


def describe_losses(node: Node) -> Iterator[str]:
    classes = node.classes
    if node.is_vector and set(classes) - {"AsIs"} and _SUPPORTED_CLASSES.isdisjoint(classes):
        yield f"has its stored values without the class '{classes[0]}'"
    if "Period" in classes:
        if any(np.nan_to_num(node.attributes[slot].values).any() for slot in ("month", "year")):
            yield "is in seconds, with a year as 365.25 days and a month as 1/12 of that"
    elif node.is_s4 and (slots := sorted(node.attributes.keys() - _STRUCTURAL_ATTRIBUTES)):
        yield f"lacks its S4 slots {listing(slots, len(slots))}"
    if node.kind == "VEC" and "dim" in node.attributes:
        yield "is a flat list without its dimensions"
    if node.is_vector and ("Date" in classes or "POSIXct" in classes):
        unit = SECONDS_PER_DAY if "Date" in classes else 1
        if (np.abs(node.to_floats()) >= MAX_SECONDS / unit).any():
            yield "has NaT for times that are infinite or out of range"
    elif "POSIXlt" in classes and np.isinf(dict(node.items())["sec"].to_floats()).any():
        yield "has NaT for times that are infinite"
    zone_name = next(iter(node.get_strings("tzone")), "")
    if "POSIXt" in classes and zone_name and find_time_zone(node) is None:
        yield f"lacks its time zone '{zone_name}', which is unknown"
