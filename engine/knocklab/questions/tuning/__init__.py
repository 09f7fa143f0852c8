"""The search for a strategy's best parameters."""

from knocklab.questions.tuning.question import Tuning

QUESTION = Tuning
