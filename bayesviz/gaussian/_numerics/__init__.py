"""What makes the classifier quick, exact and forgiving. None of it changes a formula."""
