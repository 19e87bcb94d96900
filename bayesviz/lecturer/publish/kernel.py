"""Run a notebook in a fresh kernel, as a student would, and stop at the first complaint."""

import os
import re
from pathlib import Path

from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from .cache import alone

CELL_SECONDS = 300
_COLOURS = re.compile(r"\x1b\[[0-9;]*m")
_LINE_IN_CELL = re.compile(r"Cell In\[\d+\], line (\d+)")


class CellError(Exception):
    """A cell raised, warned, wrote to stderr or never ended. `line` counts from 1 in the cell."""

    def __init__(self, index: int, complaint: str, line: int = 1, kind: str = "") -> None:
        super().__init__(f"{kind}: {complaint}" if kind else complaint)
        self.index, self.complaint, self.line, self.kind = index, complaint, line, kind


def execute(notebook: NotebookNode, files: dict[str, Path]) -> None:
    """Give each cell its outputs. It runs on one core, among no files but these."""
    environment = {name: value for name, value in os.environ.items() if name != "MPLBACKEND"}
    environment |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    # With no folders to search, "python3" is this Python, and not one that the user has registered.
    manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = NotebookClient(
        notebook, manager, timeout=CELL_SECONDS, record_timing=False, store_widget_state=False
    )
    client.extra_arguments = ["--log-level=ERROR"]
    with (
        alone(files) as folder,
        client.setup_kernel(cwd=str(folder), env=environment, cleanup_kc=True),
    ):
        for index, cell in enumerate(notebook.cells):
            try:
                client.execute_cell(cell, index)
            except CellTimeoutError:
                raise CellError(index, f"The cell ran for over {CELL_SECONDS} seconds.") from None
            except DeadKernelError:
                raise CellError(index, "The kernel died while it ran this cell.") from None
            except CellExecutionError:
                pass  # its outputs say more
            for output in cell.get("outputs", []):
                if output.output_type == "error":
                    line = _LINE_IN_CELL.search(_COLOURS.sub("", "".join(output.traceback)))
                    raise CellError(index, output.evalue, int(line[1]) if line else 1, output.ename)
                if output.get("name") == "stderr":
                    raise CellError(
                        index, f"Students would see this warning: {output.text.strip()}"
                    )
