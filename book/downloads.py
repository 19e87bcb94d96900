"""What the book takes from package registries, pinned, and where it goes in the site."""

import gzip
import hashlib
import re
import shutil
import subprocess
import sys
import tarfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
CACHE = ROOT / ".book_cache"

# What to ask for, the file that comes, and its SHA-256. Only npm's have an @.
PINS = {
    "pyodide@314.0.8": (
        "pyodide-314.0.8.tgz",
        "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb",
    ),
    "mathjax@3.2.2": (
        "mathjax-3.2.2.tgz",
        "1b9c0a1c44df864e915690558e72adb9cc5203360daefd385084ced3b6c64c09",
    ),
    "axe-core@4.14.1": (  # for the tests
        "axe-core-4.14.1.tgz",
        "e6b0ce02b84d892e2e33e403485e7f3d6c29e2be6df65daf44d89ba564139745",
    ),
    "numpy==2.6.0rc1": (
        "numpy-2.6.0rc1-cp314-cp314-pyemscripten_2026_0_wasm32.whl",
        "e716de8a724cf127b8a0accf200d13cc1f985021dfa99894085ea60c16755da8",
    ),
    "sympy==1.14.0": (
        "sympy-1.14.0-py3-none-any.whl",
        "e091cc3e99d2141a0ba2847328f5479b05d94a6635cb96148ccb3f34671bd8f5",
    ),
    "mpmath==1.3.0": (
        "mpmath-1.3.0-py3-none-any.whl",
        "a0b2b9fe80bbcd81a6647ff13108738cfb482d481d826cc0e02f5b35e5c88d2c",
    ),
}
_FOR_THE_BROWSER = "--platform pyemscripten_2026_0_wasm32 --python-version 3.14 --only-binary :all:"
_UNUSED = re.compile(r"/(tests|f2py|include|_examples|benchmarks)/|\.(pyi|pxd|a)$|_tests\.|\.data/")


class BookError(Exception):
    """The book cannot be built. The message says why, and what to do."""


def download(name: str) -> Path:
    """The pinned file of a package, fetched once by the registry's own client."""
    wanted = next(pin for pin in PINS if re.split("[@=]", pin)[0] == name)
    file, digest = CACHE / PINS[wanted][0], PINS[wanted][1]
    if not file.exists():
        CACHE.mkdir(exist_ok=True)
        pip = [sys.executable, "-m", "pip", "download", "--no-deps", *_FOR_THE_BROWSER.split()]
        if "@" in wanted and not shutil.which("npm"):
            raise BookError(f"Fetching {wanted} needs npm. Install Node.js, and try again.")
        command = [shutil.which("npm") or "", "pack"] if "@" in wanted else pip
        done = subprocess.run([*command, wanted], cwd=CACHE, capture_output=True, text=True)
        if done.returncode:
            raise BookError(f"Could not fetch {wanted}:\n{done.stderr}")
    if hashlib.sha256(file.read_bytes()).hexdigest() != digest:
        raise BookError(f"{file} is not the file that was pinned. Delete it, and try again.")
    return file


def from_npm(name: str, pattern: str) -> Iterator[tuple[str, bytes]]:
    """The paths and contents of a package's files that match."""
    with tarfile.open(download(name)) as package:
        for member in package:
            path = member.name.removeprefix("package/")
            if re.fullmatch(pattern, path) and (content := package.extractfile(member)):
                yield path, content.read()


def add_mathjax(folder: Path) -> None:
    for path, content in from_npm("mathjax", r"LICENSE|es5/(tex-chtml-full\.js|.*\.woff)"):
        _write(folder / path.removeprefix("es5/"), content)


def add_python(folder: Path) -> None:
    """The interpreter, and zips of what it imports: one for figures, and one more for algebra."""
    wanted = r"pyodide(\.mjs|\.asm\.mjs|\.asm\.wasm|-lock\.json)|python_stdlib\.zip"
    for path, content in from_npm("pyodide", wanted):
        if path.endswith(
            ".wasm"
        ):  # a plain file server compresses nothing, so worker.js unpacks it
            path, content = f"{path}.bin", gzip.compress(content, mtime=0)
        _write(folder / path, content)
    ours = [p for p in (ROOT / "bayesviz").rglob("*") if p.suffix in (".py", ".pyi", ".mo")]
    ours = [path for path in ours if "lecturer" not in path.relative_to(ROOT).parts]
    own = {path.relative_to(ROOT).as_posix(): path for path in sorted(ours)}
    own |= {name: ROOT / "book" / name for name in ("reader.py", "shipping.py")}
    for name, wheels, files in ("figures", ["numpy"], own), ("algebra", ["sympy", "mpmath"], {}):
        with zipfile.ZipFile(folder / f"{name}.zip", "w", zipfile.ZIP_DEFLATED) as bundle:
            for wheel in map(zipfile.ZipFile, map(download, wheels)):
                with wheel:
                    for path in wheel.namelist():
                        if not _UNUSED.search(path):
                            bundle.writestr(path, wheel.read(path))
            for path, source in files.items():
                bundle.write(source, path)


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
