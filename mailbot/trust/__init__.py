"""How far a mail is believed: what its route has shown before, and what waits until its author confirms it."""
