"""Run a saved notebook afresh, in a process of its own. Its last cell and the grader both do."""
