"""How a check speaks, which depends on who is running the notebook."""

import os
import sys

GRADING = "BAYESVIZ_GRADING"  # set in the environment of a notebook that is being graded
VALIDATING = "NBGRADER_VALIDATING"


def tell(news: str, is_good: bool) -> None:
    """Print to the student. nbgrader's Validate button counts only stderr as a failure."""
    fails = not is_good and VALIDATING in os.environ
    print(news, file=sys.stderr if fails else sys.stdout)
