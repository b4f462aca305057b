"""Run a diceless tabletop RPG over a mailing list."""
