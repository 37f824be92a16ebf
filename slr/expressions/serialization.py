"""Pickling functions by value, with the globals that they use."""

import io
from types import LazyImportType

import cloudpickle


class ValuePickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: object) -> object:
        if isinstance(value, LazyImportType):  # which cloudpickle rejects
            return _return_unchanged, (value.resolve(),)
        return super().reducer_override(value)

    @classmethod
    def serialize(cls, value: object) -> bytes:
        file = io.BytesIO()
        cls(file).dump(value)
        return file.getvalue()


def _return_unchanged(value: object) -> object:
    return value
