"""The model frame and its contrasts, as the tables that users see."""

import numpy as np

from slr.columns.contrasts import contrast_table
from slr.columns.convert import to_pandas
from slr.columns.values import Matrix
from slr.design.coding import Design
from slr.design.frame import ModelData
from slr.results.containers import ModelFrame, Table, Vector
from slr.results.unlabeled import to_row_result


def frame_table(frame: ModelData) -> ModelFrame:
    columns: dict[str, object] = {}
    for j, value in enumerate(frame.columns):
        name = frame.name(j) if j < len(frame.terms.variables) else f"({frame.name(j)})"
        if len(value) != frame.row_count:
            continue  # a removed variable, which a pickle leaves out
        if isinstance(value, Matrix):
            names = [own or f"V{k + 1}" for k, own in enumerate(value.column_names)]
            suffixes = [f".{own}" for own in names] if len(names) > 1 else [""]
            columns |= {
                name + suffix: column.copy() for suffix, column in zip(suffixes, value.values.T)
            }
        else:
            columns[name] = to_pandas(value)
    return to_row_result(ModelFrame(columns, frame.labels.view(), copy=False), frame.origin)


def contrasts_used(frame: ModelData, design: Design) -> dict[str, str | Table] | None:
    return {
        frame.name(v): design.schemes[v] or contrast_table(design.contrasts[v], levels)
        for v, levels in design.levels.items()
    } or None


def omitted_rows(frame: ModelData) -> Vector | None:
    if frame.complete is None:
        return None
    return Vector(np.flatnonzero(~frame.complete) + 1, frame.selected_labels[~frame.complete])
