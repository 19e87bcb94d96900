"""`bayesviz links`: the Binder and nbgitpuller links for a copy of the repository."""

import argparse
import re
from typing import Any
from urllib.parse import quote, urlencode, urlsplit

from .lab import FIRST_LESSON


def add_command(commands: Any) -> None:
    parser = commands.add_parser("links", help="print Binder and nbgitpuller links for a fork")
    parser.add_argument("repository", metavar="URL", help="the fork's public address")
    parser.add_argument("--ref", default="main", help="branch or tag (default: main)")
    parser.add_argument("--hub", metavar="URL", help="your JupyterHub, for an nbgitpuller link")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    address = re.sub(r"^git@([^:]+):", r"https://\1/", arguments.repository)
    repository = _web_address(address).removesuffix(".git")
    parts, lesson = urlsplit(repository), f"notebooks/{FIRST_LESSON}"
    if parts.hostname in ("github.com", "www.github.com"):
        owner_and_name = parts.path.split("/")[1:3]
        if len(owner_and_name) < 2:
            raise ValueError(f"{repository} names no repository. Give …/OWNER/NAME.")
        repository = "/".join(["https://github.com", *owner_and_name])
        source = "/".join(["gh", *owner_and_name])
    else:
        source = f"git/{quote(repository, safe='')}"
    hub = arguments.hub and re.sub(r"/hub(/.*)?$", "", _web_address(arguments.hub))
    query = urlencode({"urlpath": f"lab/tree/{lesson}"})
    print(f"Binder: https://mybinder.org/v2/{source}/{quote(arguments.ref, safe='')}?{query}")
    if hub:
        opened = f"lab/tree/{repository.rpartition('/')[2]}/{lesson}"
        query = urlencode({"repo": repository, "branch": arguments.ref, "urlpath": opened})
        print(f"nbgitpuller: {hub}/hub/user-redirect/git-pull?{query}")


def _web_address(address: str) -> str:
    parts = urlsplit(address)
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise ValueError(f"{address!r} is no web address. Give one that starts with https://.")
    if parts.username:
        raise ValueError("The address holds a user name or token. Remove it: links are public.")
    return f"{parts.scheme}://{parts.netloc}{parts.path}".rstrip("/")
