"""Opening a file and decoding it."""

import bz2
import functools
import gzip
import http.server
import io
import lzma
import subprocess
import sys
import threading
from pathlib import Path

import polars as pl
import pytest

from slr import SlrError, lm, read_csv


def towns(content, **options):
    return read_csv(io.BytesIO(content), **options)["town"].tolist()


@pytest.mark.parametrize("word", ["≥65", "CO₂", "Москва", "北京", "é", "ð\xa0x"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_unicode_is_never_taken_for_windows_text(word, encoding):
    assert towns(f"town,y\n{word},1\n".encode(encoding)) == [word]


@pytest.mark.parametrize(("word", "encoding"), [("東京都、港区", "shift_jis"), ("x", "utf-16-le")])
def test_another_encoding_must_be_named(word, encoding):
    content = f"town,y\n{word},1\n".encode(encoding)
    with pytest.raises(SlrError, match=r"encoding.*fileEncoding="):
        towns(content)
    assert towns(content, fileEncoding=encoding) == [word]


def test_a_named_encoding_is_used_or_refused():
    assert towns("town\nÉvry".encode("utf-8-sig"), fileEncoding="UTF-8-BOM") == ["Évry"]
    assert towns("town\nÉvry".encode("utf-16-le"), fileEncoding="UCS-2LE") == ["Évry"]
    with pytest.raises(SlrError, match="does not fit"):
        towns("town\nÉvry".encode("cp1252"), fileEncoding="UTF-8")
    with pytest.raises(SlrError, match="cannot apply to text"):
        read_csv(text="a\n1", fileEncoding="latin1")


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_compressed_files(tmp_path, suffix, module):
    path, content = tmp_path / f"d.csv.{suffix}", module.compress(b"x,y\n1,2\n3,4\n")
    path.write_bytes(content)
    assert read_csv(path)["y"].tolist() == [2, 4]
    path.write_bytes(content[:-9])
    with pytest.raises(SlrError, match="Cannot read"):
        read_csv(path)


def test_a_url(tmp_path):
    (tmp_path / "towns.csv").write_text("town,y\nÉvry,1\n", encoding="utf-8")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        try:
            assert read_csv(f"{address}/towns.csv")["town"].tolist() == ["Évry"]
            with pytest.raises(SlrError, match="404"):
                read_csv(f"{address}/villages.csv")
        finally:
            server.shutdown()


def test_what_is_no_file(tmp_path):
    (tmp_path / "towns.csv").touch()
    with pytest.raises(SlrError, match=r"Did you mean 'towns\.csv'"):
        read_csv(tmp_path / "town.csv")
    with pytest.raises(SlrError, match="Cannot read"):
        read_csv(tmp_path)
    with pytest.raises(SlrError, match="not a int"):
        read_csv(3)
    with pytest.raises(SlrError, match="could not be collected"):
        lm("y ~ x", pl.scan_csv(tmp_path / "towns.csv"))


def test_readers_load_late_and_leave_the_warning_filters_alone():
    script = """
import sys, warnings, slr
assert not {"rdata", "xarray", "bs4", "openpyxl"} & set(sys.modules)
before = list(warnings.filters)
slr.read_table("data/sheep_simulated.tsv", header=True), slr.load("tests/files/course.RData")
print(warnings.filters == before)
"""
    root = Path(__file__).parents[2]
    assert subprocess.check_output([sys.executable, "-c", script], cwd=root).strip() == b"True"
