"""The distributions, draws and tests that `slr.base` adds."""

__all__: list[str] = []
