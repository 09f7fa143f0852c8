"""The table that Play, Replay and the Advisor share. Each game fills a `Board` for it."""
