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

from platformdirs import user_cache_path

from ....bad_input import InputError
from ...wheel import package_files, zipped

CACHE = user_cache_path("bayesviz", appauthor=False)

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
    "mathlive@0.111.4": (
        "mathlive-0.111.4.tgz",
        "57d3f88a39f1029928b1ce5f1a939e76bce06bd49153f776cc00e7a7779ea979",
    ),
    "axe-core@4.14.1": (  # for the tests
        "axe-core-4.14.1.tgz",
        "e6b0ce02b84d892e2e33e403485e7f3d6c29e2be6df65daf44d89ba564139745",
    ),
    "numpy==2.6.0": (
        "numpy-2.6.0-cp314-cp314-pyemscripten_2026_0_wasm32.whl",
        "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc",
    ),
    "sympy==1.14.0": (
        "sympy-1.14.0-py3-none-any.whl",
        "e091cc3e99d2141a0ba2847328f5479b05d94a6635cb96148ccb3f34671bd8f5",
    ),
    "lark==1.3.1": (
        "lark-1.3.1-py3-none-any.whl",
        "c629b661023a014c37da873b4ff58a817398d12635d3bbb2c5a03be7fe5d1e12",
    ),
    "markdown-it-py==4.4.0": (
        "markdown_it_py-4.4.0-py3-none-any.whl",
        "54aabf22be5c222fb6267aa11bed4c616658c7cee1ba0dc9bd87a1e3258395ad",
    ),
    "mdit-py-plugins==0.8.0": (
        "mdit_py_plugins-0.8.0-py3-none-any.whl",
        "f8a0ef23a46fd7f647512f9df77b66aefeabd9909ac0fa384ccfa5619c06f31d",
    ),
    "mdurl==0.1.2": (
        "mdurl-0.1.2-py3-none-any.whl",
        "84008a41e51615a49fc9966191ff91509e3c40b939176e643fd50a5c2196b8f8",
    ),
    "mpmath==1.3.0": (
        "mpmath-1.3.0-py3-none-any.whl",
        "a0b2b9fe80bbcd81a6647ff13108738cfb482d481d826cc0e02f5b35e5c88d2c",
    ),
}
_FOR_THE_BROWSER = "--platform pyemscripten_2026_0_wasm32 --python-version 3.14 --only-binary :all:"
_UNUSED = re.compile(r"/(tests|f2py|include|_examples|benchmarks)/|\.(pyi|pxd|a)$|_tests\.|\.data/")
_TOOLS_IN_THE_BROWSER = (
    "__init__.py",
    "fresh_numbers.py",
    "exercise_text.py",
    "reader.py",
    "shipping.py",
)
_FOR_EXERCISES = ("sympy", "mpmath", "lark", "markdown-it-py", "mdit-py-plugins", "mdurl")


def download(name: str) -> Path:
    """The pinned file of a package, fetched once by the registry's own client."""
    wanted = next(pin for pin in PINS if re.split("[@=]", pin)[0] == name)
    file, digest = CACHE / PINS[wanted][0], PINS[wanted][1]
    if not file.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        pip = [sys.executable, "-m", "pip", "download", "--no-deps", *_FOR_THE_BROWSER.split()]
        if "@" in wanted and not shutil.which("npm"):
            raise InputError(f"Fetching {wanted} needs npm. Install Node.js, and try again.")
        command = [shutil.which("npm") or "", "pack"] if "@" in wanted else pip
        done = subprocess.run([*command, wanted], cwd=CACHE, capture_output=True, text=True)
        if done.returncode:
            raise InputError(f"Could not fetch {wanted}:\n{done.stderr}")
    if hashlib.sha256(file.read_bytes()).hexdigest() != digest:
        raise InputError(f"{file} is not the file that was pinned. Delete it, and try again.")
    return file


def from_npm(name: str, pattern: str) -> Iterator[tuple[str, bytes]]:
    """The paths and contents of a package's files that match."""
    with tarfile.open(download(name)) as package:
        for member in package:
            path = member.name.removeprefix("package/")
            if re.fullmatch(pattern, path) and (content := package.extractfile(member)):
                yield path, content.read()


def scripts() -> dict[str, bytes]:
    """MathJax, which typesets, and MathLive, whose fields take answers. Paths are in _static/."""
    mathjax = from_npm("mathjax", r"LICENSE|es5/(tex-chtml-full\.js|.*\.woff)")
    mathlive = from_npm("mathlive", r"LICENSE\.txt|mathlive\.min\.mjs|fonts/.*\.woff2")
    return {
        **{f"mathjax/{path.removeprefix('es5/')}": content for path, content in mathjax},
        **{f"mathlive/{_as_js(path)}": content for path, content in mathlive},
    }


def _as_js(path: str) -> str:
    """A browser refuses a module of the wrong type, and nginx knows none for .mjs."""
    return path.replace(".mjs", ".js")


def python() -> dict[str, bytes]:
    """The interpreter, and zips of what it imports: one for figures, and one for exercises."""
    wanted = r"pyodide(\.mjs|\.asm\.mjs|\.asm\.wasm|-lock\.json)|python_stdlib\.zip"
    files = {_as_js(name): content for name, content in from_npm("pyodide", wanted)}
    # A plain file server compresses nothing, so worker.js unpacks it.
    files["pyodide.asm.wasm.bin"] = gzip.compress(files.pop("pyodide.asm.wasm"), mtime=0)
    ours = {
        name: path.read_bytes()
        for name, path in package_files().items()
        if path.suffix in (".py", ".pyi", ".mo", ".lark")
        and ("/lecturer/" not in name or path.name in _TOOLS_IN_THE_BROWSER)
    }
    files["figures.zip"] = zipped(_from_wheel("numpy") | ours)
    files["algebra.zip"] = zipped(
        {path: content for name in _FOR_EXERCISES for path, content in _from_wheel(name).items()}
    )
    return files


def _from_wheel(name: str) -> dict[str, bytes]:
    with zipfile.ZipFile(download(name)) as wheel:
        return {path: wheel.read(path) for path in wheel.namelist() if not _UNUSED.search(path)}
