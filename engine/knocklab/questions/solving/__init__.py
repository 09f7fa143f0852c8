"""The best knock of a rummy game."""

from knocklab.questions.solving.question import Solving

QUESTION = Solving
