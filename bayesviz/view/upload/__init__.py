"""The upload panel, apart from its widgets: from a file and some choices to a fitted model."""
