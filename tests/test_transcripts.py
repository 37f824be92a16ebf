"""slr prints what R printed, byte for byte. transcripts/record.R makes the recordings."""

import linecache
import re
from pathlib import Path

import numpy as np
import pytest

import slr
import slr.base

RECORDED = Path(__file__).parent / "transcripts" / "recorded"


def recorded_cases():
    for path in sorted(RECORDED.glob("*.txt")):
        for case in re.split(r"(?m)^#: ", path.read_text(encoding="utf-8"))[1:]:
            name, rest = case.split("\n", 1)
            yield pytest.param(*rest.split("#> R prints\n"), id=f"{path.stem}/{name}")


@pytest.fixture(scope="module")
def frames():
    bundled = {name: slr.data(name) for name in slr.data().index}
    return bundled | slr.readRDS(RECORDED / "simulated.rds")


@pytest.mark.filterwarnings("ignore::slr.SlrWarning")
@pytest.mark.parametrize(("source", "printed"), list(recorded_cases()))
def test_prints_what_r_prints(source, printed, frames, capsys, request):
    module = slr.base if request.node.callspec.id.startswith("base") else slr
    scope = {name: getattr(module, name) for name in module.__all__} | {"np": np}
    scope |= {name: frame.copy() for name, frame in frames.items() if name in source}
    filename = f"<{request.node.name}>"
    linecache.cache[filename] = (len(source), None, source.splitlines(True), filename)
    exec(compile(source, filename, "exec"), scope)
    assert capsys.readouterr().out == printed
