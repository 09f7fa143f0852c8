"""A game that a person played, with its review, and what the coach makes of many."""

from knocklab.questions.review.question import Reviewing

QUESTION = Reviewing
