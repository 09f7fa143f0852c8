"""The best knock of a game."""

from knocklab.questions.solving.question import Solving

QUESTION = Solving
