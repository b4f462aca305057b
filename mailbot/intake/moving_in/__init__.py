"""A game's old mail becomes its past: `archives` finds the mail, `sifting` the posts, and `shelving` writes pages."""
