"""The course folder: a record that only grows, and the grades that follow from it."""
