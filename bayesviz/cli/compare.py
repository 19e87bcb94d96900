"""`bayesviz compare`: cross-validate naive Bayes, TAN and IG-NBC."""

import argparse
import os
import re
import sys
from pathlib import Path
from typing import Any

_FILE_OPTIONS: tuple[str, ...] = ("target", "categorical", "missing", "ignore_case", "decimal")
_FILE_OPTIONS += ("separator", "header", "encoding", "sheet")


def add_command(commands: Any) -> None:
    parser = commands.add_parser(
        "compare",
        help="cross-validate naive Bayes, TAN and IG-NBC",
        description="Run stratified cross-validation of NBC, TAN, the paper's literal IG-NBC, and "
        "our extension of it without and with a tree. Print each accuracy beside the paper's.",
    )
    add = parser.add_argument
    add(
        "sources",
        type=os.path.expanduser,
        nargs="*",
        metavar="NAME or FILE",
        help="a bundled data set, or a text, xlsx or ARFF file (default: the paper's ten sets)",
    )
    add("--target", metavar="COLUMN", help="a file's column of classes (default: the last)")
    add(
        "--categorical",
        metavar="COLUMN",
        action="append",
        default=[],
        help="take this column of a file as categories; may be repeated",
    )
    add("--decimal", choices=[".", ","], metavar="MARK", help="a file's decimal mark, . or ,")
    add(
        "--missing",
        metavar="VALUE",
        action="append",
        help="a value that stands for a missing one, such as 99; may be repeated",
    )
    add(
        "--ignore-case",
        action=argparse.BooleanOptionalAction,
        help="whether labels such as M and m are the same",
    )
    add("--separator", metavar="CHARACTER", help="what parts a file's cells, or 'aligned'")
    add("--encoding", help="a file's encoding, if it isn't Unicode, such as gbk")
    add("--sheet", help="a workbook's sheet")
    add("--header", type=int, metavar="ROW", help="a file's row of column names, or 0 for none")
    add("--keep-ids", action="store_true", help="also fit the columns that seem to be ids")
    add("--folds", type=int, default=10, metavar="N", help="default: 10")
    add("--repeats", type=int, default=1, metavar="N", help="shuffles to average (default: 1)")
    add("--seed", type=int, default=0, metavar="N", help="of the first shuffle (default: 0)")
    add("-j", "--jobs", type=int, default=-1, metavar="N", help="default: one for each core")
    add(
        "-o",
        "--output",
        "--csv",
        type=lambda text: Path(text).expanduser(),
        metavar="FILE",
        help="also write the table as CSV",
    )
    parser.set_defaults(run=_run)


def _run(arguments: argparse.Namespace) -> None:
    from ..naive.compare import compare, paper_table

    sources = arguments.sources or list(paper_table().index)
    if arguments.output:
        _check_output(arguments.output, sources)
    settings = {name: getattr(arguments, name) for name in ("folds", "repeats", "seed")}
    datasets = dict(_load(source, arguments) for source in sources)
    table = compare(datasets, jobs=arguments.jobs, progress=sys.stderr.isatty(), **settings)
    print(_layout(table))
    print(
        "\nAccuracy in per cent ± its standard deviation between folds, "
        f"from {arguments.repeats} × {arguments.folds} folds with seed {arguments.seed}."
    )
    if table.paper.notna().any():
        print("The paper's figure is in brackets.", end=" ")
    print("The last two methods are our extension of the paper.")
    for name, (X, y) in datasets.items():
        if name not in paper_table().index:  # the last column may not be the one that was meant
            print(f"{name}: {len(X):,} rows, with {y.nunique()} classes in column {y.name!r}.")
    if arguments.output:
        table = table.assign(dataset=table.dataset.map(_inert), **settings)
        # The byte-order mark tells Excel that the names are UTF-8.
        encoding = "utf-8" if all(map(str.isascii, datasets)) else "utf-8-sig"
        table.to_csv(
            arguments.output,
            index=False,
            float_format="%.2f",
            encoding=encoding,
            lineterminator="\n",
        )


def _check_output(output: Path, sources: list[str]) -> None:
    """Fail now, and not after minutes of work."""
    if output.is_dir() or not output.parent.is_dir():
        raise ValueError(f"Can't write {output}. Name a file in a folder that exists.")
    if output.exists() and any(Path(s).exists() and output.samefile(s) for s in sources):
        raise ValueError(f"{output} holds the data. Write the results to another file.")
    if output.suffix.lower() in (".xlsx", ".xls"):
        raise ValueError(f"The results are CSV, which Excel opens. Write {output.stem}.csv.")


def _load(source: str, arguments: argparse.Namespace) -> tuple[str, tuple]:
    from ..data import DATASETS, load_dataset

    options = {
        name: getattr(arguments, name)
        for name in _FILE_OPTIONS
        if getattr(arguments, name) not in (None, "", [])
    }
    name = source.strip().lower()
    if Path(source).is_file():
        data = _read(source, options, arguments.keep_ids)
        # A file that is merely called "iris" must not be given the paper's figures.
        return f"./{source}" if name in DATASETS else source, data
    if name not in DATASETS:
        raise ValueError(f"{source!r} is neither a file nor one of {', '.join(DATASETS)}.")
    if options and not any(Path(other).is_file() for other in arguments.sources):
        raise ValueError(f"{_flag(next(iter(options)))} is for files, and {name} is a bundled set.")
    return name, load_dataset(name)


def _read(source: str, options: dict[str, Any], keep_ids: bool) -> tuple:
    from ..data._reader.labelled import Options
    from ..data._reader.report import Report
    from ..data.own_file import read_labelled

    try:
        data = read_labelled(
            source, Options(keep_ids=keep_ids, **options), report := Report(_as_flag)
        )
    except ValueError as error:
        raise ValueError(f"{source}: {error}") from None
    for note in report.notes:
        print(f"bayesviz: {source}: {note}", file=sys.stderr)
    return data


def _flag(option: str) -> str:
    return "--" + option.replace("_", "-")


def _as_flag(option: str, value: object) -> str:
    """The reader's advice, with this command's flags in place of Python's keywords."""
    if value is None or value is True:
        return f"pass {_flag(option)}"
    if isinstance(value, int):
        return f"pass {_flag(option)} {value}"
    word = str(value[0] if isinstance(value, list) else value)
    joint = "=" if word.startswith("-") else " "  # or it would pass for another flag
    quoted = word.replace("'", r"'\''")  # always, since a bare point would end the sentence
    return f"pass {_flag(option)}{joint}'{quoted}'"


def _layout(table: Any) -> str:
    """A row for each data set and a column for each method, with the mean of several sets."""

    def cells(rows: Any, spread: Any) -> Any:
        paper = rows.paper.map(" [{:.2f}]".format).where(rows.paper.notna(), "")
        return rows.accuracy.map("{:.1f}".format) + spread + paper

    rows = table.set_index(["dataset", "method"])
    grid = cells(rows, rows.spread.map(" ± {:4.1f}".format)).unstack()
    grid = grid.loc[table.dataset.unique(), table.method.unique()]
    if len(grid) > 1:
        means = rows.groupby("method").agg(lambda column: column.mean(skipna=False))
        grid.loc["(mean)"] = cells(means, " " * 7)
    return grid.rename_axis(index=None, columns=None).to_string()


def _inert(text: str) -> str:
    """Text that no spreadsheet runs as a formula, even one that splits cells at semicolons."""
    return re.sub(r"""(^|[;,\t\r\n])(?=[\s"]*[-=+@])""", r"\1'", text)
