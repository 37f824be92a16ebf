"""Build the reference from the docstrings: python docs/reference.py [folder].

It fails if a public name or a field of a result is missing from the pages.
"""

import importlib
import inspect
import pkgutil
import sys
from collections import defaultdict
from pathlib import Path

import pdoc

import slr
import slr.base
import slr.models
from slr.results.records import Record


def descendants(parent):
    for child in parent.__subclasses__():
        yield child
        yield from descendants(child)


def results_by_module():
    """Every kind of fit, summary and other result that has fields."""
    for module in pkgutil.walk_packages(slr.models.__path__, "slr.models."):
        importlib.import_module(module.name)
    found = defaultdict(list)
    for result in dict.fromkeys(descendants(Record)):
        if not result.__name__.startswith("_"):
            found[result.__module__].append(result)
    return found


def entries_of(result):
    """The class and its fields, inherited ones included."""
    fields = [name for name, member in inspect.getmembers(result) if isinstance(member, property)]
    fields += [name for base in result.__mro__ for name in inspect.get_annotations(base)]
    return [result.__name__, *(f"{result.__name__}.{name}" for name in fields if name[0] != "_")]


def build(folder):
    results = results_by_module()
    # pdoc shows what __all__ lists, so this leaves out the workings beside each result.
    slr.base.__all__ = [name for name in slr.base.__all__ if name not in slr.__all__]
    slr.__all__.append("df")
    for module, own in results.items():
        sys.modules[module].__all__ = [result.__name__ for result in own]
    pdoc.render.configure(show_source=False)
    pdoc.pdoc("slr", "slr.base", *results, output_directory=folder)

    wanted = {"slr": slr.__all__, "slr.base": slr.base.__all__}
    for module, own in results.items():
        wanted[module] = [entry for result in own for entry in entries_of(result)]
    absent = []
    for module, names in wanted.items():
        page = (folder / f"{module.replace('.', '/')}.html").read_text(encoding="utf-8")
        absent += [name for name in names if f'id="{name}"' not in page]
    if absent:
        sys.exit(f"The reference lacks {', '.join(absent)}.")
    print(folder / "slr.html")


if __name__ == "__main__":
    build(Path(sys.argv[1] if len(sys.argv) > 1 else "build/reference"))
