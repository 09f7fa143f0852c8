"""Every pair of a field, on common deals."""

from knocklab.questions.tournament.question import PlayingTournament

QUESTION = PlayingTournament
