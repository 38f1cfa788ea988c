"""Build ``helpers/widgets/bundled`` from the sources in ``web``: ``make widgets``.

Neither JupyterLab nor a ``file://`` page lets a widget import modules, so ``deno bundle`` inlines each
widget's imports. The bundles are committed, so that only an author needs the bundler.
"""

import hashlib
import re
import subprocess
from pathlib import Path

from tools import ROOT

import deno

WEB_DIRECTORY = ROOT / "web"
BUNDLE_DIRECTORY = ROOT / "helpers" / "widgets" / "bundled"
WIDGETS = ("builder", "collector", "digit-browser", "explorer", "mistake-browser", "pad", "trainer", "upload")
COPIED_FILES = ("shared/static-page.js", "explorer/four.json")  # shipped without bundling
RELATIVE_IMPORT_PATTERN = re.compile(r'\b(?:from|import) "(\.\.?/[^"]+)"')


def list_script_dependencies(widget: str) -> list[Path]:
    """Return the widget's entry script and its transitive imports."""
    visited = set()
    pending = [WEB_DIRECTORY / widget / f"{widget}.js"]
    while pending:
        script = pending.pop()
        if script in visited:
            continue
        visited.add(script)
        for import_path in RELATIVE_IMPORT_PATTERN.findall(script.read_text(encoding="utf-8")):
            pending.append((script.parent / import_path).resolve())
    return sorted(visited, key=Path.as_posix)  # in the same order on Windows


def list_stylesheets(widget: str) -> list[Path]:
    """Return the widget's stylesheets. Its own comes last, so that it can override the shared one."""
    return [WEB_DIRECTORY / "shared" / "card.css", WEB_DIRECTORY / widget / f"{widget}.css"]


def build_hash_header(sources: list[Path]) -> bytes:
    """Return a comment line with a hash of ``sources``, which identifies a stale bundle."""
    source_hash = hashlib.sha256()
    for path in sources:
        source_hash.update(path.read_bytes())
    return f"/* Written by `make widgets`, from sources {source_hash.hexdigest()[:16]}. */\n".encode()


def find_stale_files() -> list[str]:
    """Return the names of the built files whose sources have changed. This needs no bundler."""
    stale_names = []
    for widget in WIDGETS:
        for name, sources in (
            (f"{widget}.js", list_script_dependencies(widget)),
            (f"{widget}.css", list_stylesheets(widget)),
        ):
            if not (BUNDLE_DIRECTORY / name).read_bytes().startswith(build_hash_header(sources)):
                stale_names.append(name)
    for path in COPIED_FILES:
        source_path = WEB_DIRECTORY / path
        if (BUNDLE_DIRECTORY / source_path.name).read_bytes() != source_path.read_bytes():
            stale_names.append(source_path.name)
    return stale_names


def write_script(widget: str) -> None:
    command = [deno.find_deno_bin(), "bundle", "--quiet", "--platform=browser", f"{widget}/{widget}.js"]
    code = subprocess.check_output(command, cwd=WEB_DIRECTORY)
    (BUNDLE_DIRECTORY / f"{widget}.js").write_bytes(
        build_hash_header(list_script_dependencies(widget)) + code
    )


def write_stylesheet(widget: str) -> None:
    sources = list_stylesheets(widget)
    rules = b"\n".join(path.read_bytes() for path in sources)
    (BUNDLE_DIRECTORY / f"{widget}.css").write_bytes(build_hash_header(sources) + rules)


def main() -> None:
    BUNDLE_DIRECTORY.mkdir(exist_ok=True)
    for widget in WIDGETS:
        write_script(widget)
        write_stylesheet(widget)
    for path in COPIED_FILES:
        source_path = WEB_DIRECTORY / path
        (BUNDLE_DIRECTORY / source_path.name).write_bytes(source_path.read_bytes())


if __name__ == "__main__":
    main()
