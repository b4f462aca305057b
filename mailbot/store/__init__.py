"""The database. This is the only package that imports SQLAlchemy."""
