"""The source of a running frame, including input to the REPL and `python -c`."""

import inspect
from types import CellType, FrameType, FunctionType

import executing


class FrameSource(executing.Source):
    @classmethod
    def for_frame(cls, frame: FrameType, use_cache: bool = True) -> executing.Source:
        source, code = super().for_frame(frame), frame.f_code
        if source.text:
            return source
        # linecache keys interactive input by code object, which inspect reads only for a function.
        closure = tuple(CellType() for _ in code.co_freevars)
        try:
            lines, _ = inspect.findsource(FunctionType(code, frame.f_globals, closure=closure))
        except OSError:
            return source
        return cls(code.co_filename, lines)
