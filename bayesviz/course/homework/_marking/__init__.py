"""Try a test on a student's values. Visible checks, practice copies and the grader all do."""
