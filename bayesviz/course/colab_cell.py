"""The cell that installs bayesviz on Colab. `bayesviz links` writes it, and the grader skips it."""

# The grader knows the cell by this test. Notebooks that are out have it, so it must not change.
IS_INSTALLED = 'importlib.metadata.distributions(name="bayesviz")'
