"""A `.py` target and its helpers, the modules that are not installed, run afresh from their source each time."""

from __future__ import annotations

import sys
import sysconfig
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.machinery import ExtensionFileLoader, ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType


class SourceLoader(SourceFileLoader):
    """Python's cached bytecode is stale if a file is rewritten within a second at the same size."""

    def get_code(self, fullname: str) -> CodeType:
        return compile(self.get_data(self.path), self.path, "exec", dont_inherit=True)


class _Finder:
    """Notes the helpers that are imported. What belongs to a package that is loaded already is none."""

    def __init__(self) -> None:
        self.found: set[str] = set()

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        if (package := name.rpartition(".")[0]) and package not in self.found:
            return None
        if (spec := PathFinder.find_spec(name, path)) is None or not (package or _is_helper(spec)):
            return None
        if isinstance(spec.loader, SourceFileLoader):
            spec.loader = SourceLoader(name, spec.loader.path)
        elif spec.origin:  # compiled code cannot be loaded twice
            return None
        self.found.add(name)
        return spec


def _is_helper(spec: ModuleSpec | None) -> bool:
    if spec is None or spec.name == "proofcheck":
        return False
    places = [spec.origin] if spec.has_location and spec.origin else spec.submodule_search_locations or []
    return any(
        not place.is_relative_to(sysconfig.get_path("stdlib"))
        and {"site-packages", "dist-packages"}.isdisjoint(place.parts)
        for place in map(Path, places)
    )


@contextmanager
def own_helpers(folder: Path) -> Iterator[None]:
    """Within the block, modules are found in the folder first. The helpers imported there are forgotten after it."""
    specs = {name: getattr(module, "__spec__", None) for name, module in list(sys.modules.items())}
    compiled = {
        name.partition(".")[0] for name, spec in specs.items() if spec and type(spec.loader) is ExtensionFileLoader
    }
    shadowed = {name for name, spec in specs.items() if "." not in name and _is_helper(spec)} - {"__main__", *compiled}
    aside = {name: sys.modules.pop(name) for name in list(sys.modules) if name.partition(".")[0] in shadowed}
    sys.path.insert(0, str(folder))
    sys.meta_path.insert(sys.meta_path.index(PathFinder), finder := _Finder())
    try:
        yield
    finally:
        sys.meta_path.remove(finder)
        sys.path.remove(str(folder))
        for name in finder.found:
            sys.modules.pop(name, None)
        sys.modules.update(aside)
