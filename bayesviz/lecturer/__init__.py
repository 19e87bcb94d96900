"""The lecturer's tools: release homework, grade it, and hand it back. Only `cli` imports them."""
