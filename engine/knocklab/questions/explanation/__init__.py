"""Where one strategy's edge over another comes from."""

from knocklab.questions.explanation.question import Explaining

QUESTION = Explaining
