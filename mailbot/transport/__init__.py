"""Mail in and out, as bytes. Nothing here knows the game or the database.

This file imports nothing, so that a run without [listen] never loads asyncio.
"""
