"""The response of a model frame, as numbers."""

from slr.arrays import Array
from slr.columns.coercion import as_numbers, stray_text
from slr.columns.values import Factor, is_categorical, stored
from slr.design.frame import ModelData
from slr.errors import SlrError, listing


def response_columns(frame: ModelData) -> list[Array]:
    value = frame.columns[0]
    if isinstance(value, Factor) and is_categorical(value):
        raise SlrError(_not_numeric(frame, value))
    numbers = as_numbers(value) if isinstance(value, Factor) else stored(value)
    return [numbers] if numbers.ndim == 1 else list(numbers.T)


def _not_numeric(frame: ModelData, value: Factor) -> str:
    name = frame.name(0)
    if (cell := stray_text(value)) is not None:
        row = frame.row_name(int((value.codes == value.levels.index(cell)).argmax()))
        return (
            f"The response '{name}' is text, though most of it looks like numbers: row {row} holds "
            f"'{cell}'. Make it numeric (na_strings= or dec= when reading, or pd.to_numeric)."
        )
    kind = "text" if value.kind == "text" else "a factor"
    return (
        f"The response '{name}' is {kind} ({listing(value.levels, 4)}), but lm() needs numbers."
        " Swap the "
        f"sides of ~, or model the share of one level: I({frame.terms.labels[0]} =="
        f' "{value.levels[0]}").'
    )


def responses_less_offset(frame: ModelData) -> list[Array]:
    if frame.place.is_partitioned:
        if is_categorical(frame.columns[0]):
            response_columns(frame.specimen)  # which refuses it
        return frame.place.rowwise(lambda: responses_less_offset(frame))
    responses = response_columns(frame)
    return responses if frame.offset is None else [one - frame.offset for one in responses]
