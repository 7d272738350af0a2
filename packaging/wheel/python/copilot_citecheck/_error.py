class CitecheckError(Exception):
    """citecheck could not check, and the message says why. A finding is not such an error."""
