"""What is in a homework notebook, as it is released and as it comes back."""
