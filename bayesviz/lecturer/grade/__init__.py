"""From a download to results: a student's code runs in one process, and is judged in another."""
