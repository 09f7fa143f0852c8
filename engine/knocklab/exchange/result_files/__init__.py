"""Files of results that were played elsewhere: tables in many layouts, and PGN."""
