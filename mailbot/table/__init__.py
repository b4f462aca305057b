"""The game by mail: who sits where, what they declared, and how a turn gets from there to the list."""
