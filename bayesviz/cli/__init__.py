"""The `bayesviz` command. Each module here adds its subcommands, with `add_command`."""

import argparse
import importlib
import io
import pkgutil
import sys
from collections.abc import Sequence
from importlib.metadata import version


def main(argv: Sequence[str] | None = None) -> int:
    """Run a subcommand, and report bad input in one line with exit status 2."""
    for stream in sys.stdout, sys.stderr:
        if isinstance(
            stream, io.TextIOWrapper
        ):  # a Windows console may lack ▸, or a name's letters
            stream.reconfigure(errors="backslashreplace" if stream is sys.stderr else "replace")
    parser = argparse.ArgumentParser(prog="bayesviz", description="Lessons on Bayes classifiers.")
    parser.add_argument("--version", action="version", version=version("bayesviz"))
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in pkgutil.iter_modules(__path__):
        if not module.name.startswith("_"):
            importlib.import_module(f"{__name__}.{module.name}").add_command(commands)
    words = list(sys.argv[1:] if argv is None else argv)
    if words[:1] == ["lab"] and not {"-h", "--help"} & set(words):
        # argparse cannot tell DIR from the 9000 in Jupyter's `--port 9000`, so `lab` sorts them.
        arguments = parser.parse_args(words[:1], argparse.Namespace(words=words[1:]))
    else:
        arguments = parser.parse_args(words)
    try:
        return arguments.run(arguments) or 0
    except (ValueError, OSError) as error:
        print(f"bayesviz: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("bayesviz: interrupted", file=sys.stderr)
        return 130
