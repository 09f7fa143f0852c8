"""Looking ahead: alpha-beta, its evaluation, and what they can tell a person."""
