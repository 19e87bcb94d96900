"""`python -m bayesviz` is the `bayesviz` command."""

from bayesviz.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
