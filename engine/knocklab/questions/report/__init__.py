"""A report: Markdown whose blocks show other answers. docs/reports.md has the format."""

from knocklab.questions.report.question import Reporting

QUESTION = Reporting
