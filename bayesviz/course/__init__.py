"""Running the course: exercise checks, and releasing and grading homework."""
