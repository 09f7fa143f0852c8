"""The names of `import knocklab`. docs/python.md shows them at work."""

# ruff: noqa: F401, F403
from knocklab.api.asking import *
from knocklab.api.checking import *
from knocklab.api.games import *
from knocklab.api.learning import *
from knocklab.api.stored import *
from knocklab.model.errors import *
from knocklab.model.views import Move
from knocklab.play.table.stepping import Table
from knocklab.user_strategies.declaring import *
