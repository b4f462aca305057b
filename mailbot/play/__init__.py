"""The game itself: who plays, what they declared, and how a turn gets from there into the story.

Nothing here knows of mail, letters or SQL. What people should hear of is emitted as an event.
"""
