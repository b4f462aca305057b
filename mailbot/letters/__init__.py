"""A view and a template make a finished mail. Nothing here can reach the game, so nothing here can leak it."""
