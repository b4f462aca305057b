"""All that the bot says. An event and its reader make a view, and a view and a template make a finished mail.

What a reader may see is never decided here: `play.visibility` is asked.
"""
