"""The web table's files as a browser gets them: compressed, in a folder that is named after their contents.

Any change to a file renames the folder. So a browser may keep them for good, and never mixes two versions.
"""

import gzip
import hashlib
import json
import posixpath
import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from upcount import assets

_CONTENT_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".html": "text/html"}
_MAIN = "table/main.js"
_PAGES = "table/pages/"
_PRELOAD = '<link rel="modulepreload" href="{}" />'
_MODULE_IMPORT = re.compile(r'^(?:import|export)\b[^;"=(]*"(\.[^"]+)";', re.MULTILINE)
_STYLE_IMPORT = re.compile(r'^@import "([^"]+)";', re.MULTILINE)


@dataclass(frozen=True)
class File:
    content_type: str
    text: str

    @cached_property
    def gzipped(self) -> bytes:
        return gzip.compress(self.text.encode(), mtime=0)


class TableFiles:
    """One version of the files, by paths such as `table/main.js`."""

    def __init__(self, sources: dict[str, str]) -> None:
        self._sources = sources
        self.files = {path: File(_CONTENT_TYPES[Path(path).suffix], self._served(path)) for path in sources}
        contents = json.dumps({path: file.text for path, file in self.files.items()}, sort_keys=True)
        self.version = hashlib.sha256(contents.encode()).hexdigest()[:16]

    @cached_property
    def index(self) -> File:
        """The page asks at once for every module that `main.js` needs. `routes.js` picks among the others."""
        shared = self._with_imports(_MAIN)
        pages = {Path(path).stem: self._with_imports(path) for path in self._sources if path.startswith(_PAGES)}
        others = [path for path in self._sources if path.endswith(".js") and path not in shared]

        def link(module: str) -> str:
            needed_by = " ".join(page for page, modules in pages.items() if module in modules)
            return f'<link rel="modulepreload" href="{module}" data-pages="{needed_by}" />'

        page = self._sources["table/index.html"]
        page = page.replace("</template>", "".join(map(link, others)) + "</template>")
        page = page.replace("</head>", "".join(map(_PRELOAD.format, shared)) + "</head>")
        return File("text/html", re.sub(r'\b(href|src)="', rf'\1="static/{self.version}/', page))

    def _served(self, path: str) -> str:
        """A stylesheet comes with those that it imports, which saves a request for each."""
        if not path.endswith(".css"):
            return self._sources[path]
        return _STYLE_IMPORT.sub(lambda found: self._served(_resolved(found[1], path)), self._sources[path])

    def _with_imports(self, module: str) -> list[str]:
        """A module, and all that must load before it runs."""
        found = [module]
        for path in found:
            imports = (_resolved(name, path) for name in _MODULE_IMPORT.findall(self._sources.get(path, "")))
            found.extend(each for each in imports if each not in found)
        return found


def current() -> TableFiles:
    """As they are on disk now, so that an edit shows at the next reload."""
    folders = assets.folder("table"), assets.folder("js")
    paths = (path for folder in folders for path in sorted(folder.rglob("[!.]*")) if path.suffix in _CONTENT_TYPES)
    return _read(folders[0].parent, tuple((path, path.stat().st_ctime_ns) for path in paths))


@lru_cache(maxsize=1)
def _read(root: Path, changed_at: tuple[tuple[Path, int], ...]) -> TableFiles:
    return TableFiles({path.relative_to(root).as_posix(): path.read_text("utf-8") for path, _ in changed_at})


def _resolved(name: str, importer: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(importer), name))
