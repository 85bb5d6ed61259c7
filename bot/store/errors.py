"""The one error that the store raises. Importing it does not load SQLAlchemy."""


class StoreError(Exception):
    """The database cannot be used. The message holds no password and no stored value."""
