"""The data that the page draws."""
