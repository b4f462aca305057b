"""Commands by mail. `catalogue` lists them all; `script` reads them, and `running` carries them out."""
