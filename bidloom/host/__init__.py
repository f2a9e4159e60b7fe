"""The embedded host: runs `function_app.py` on one machine, with no Azure."""
