"""Commands by mail. `script` parts a mail into lines, `steps` reads each into a value, `running` does them all or none.

`catalogue` is the table of commands, and each family has a file of handlers.
"""
