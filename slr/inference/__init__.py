"""Questions put to a fit: analysis of variance, model choice, robust errors, influence, tests."""
