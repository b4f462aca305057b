"""The Jinja templates of every letter and of the book."""
