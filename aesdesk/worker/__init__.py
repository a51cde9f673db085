"""The background process that runs the models. No Qt and no SQL."""
