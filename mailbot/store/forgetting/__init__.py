"""Erasing one person from every table.

A row with a counted id is emptied and not deleted: other rows refer to it, and its id must not be given out again.
"""
