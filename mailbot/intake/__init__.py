"""Intake takes each mail from the inbox, decides what it is and who sent it, and passes it on."""
