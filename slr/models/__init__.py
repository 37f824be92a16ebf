"""The kinds of model, a file or folder each. Nothing else imports them but the top of slr."""
