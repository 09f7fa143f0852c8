"""The limits on input. A search budget's is its parameter's bound, which `strategies` lists.

docs/command-line.md states them all.
"""

MAX_ROUNDS = 10**10  # in one matchup
MAX_TOTAL_ROUNDS = 10**11  # in one experiment
MAX_MATCHUPS = 10_201  # 101 x 101
MAX_FIELD = 64  # strategies in a tournament
MAX_AXIS_VALUES = 201
MAX_KEPT_ROUNDS = 2 * 10**7  # single rounds stored for one experiment
MAX_LIST_LENGTH = 50
MAX_SEED = 2**53 - 1  # the largest whole number that survives JSON in a browser
MAX_THREADS = 256
MAX_EXPERIMENT_FILE_BYTES = 10**6
MAX_POSITION_BYTES = 10**5
MAX_TITLE_LENGTH = 200
MAX_NOTES_LENGTH = 20_000
MAX_PLAYER_LENGTH = 40  # of a name
MAX_TAGS = 30
MAX_TAG_LENGTH = 50
MAX_DOCUMENT_BYTES = 20 * 10**6  # a stored tuning, or the like
MAX_LINK_LENGTH = 8000
MAX_UPLOAD_BYTES = 100 * 10**6  # a bundle or a CSV of results
MAX_UNPACKED_BYTES = 500 * 10**6
MAX_WORKBOOK_BYTES = 50 * 10**6  # unpacked
MAX_IMPORTED_GAMES = 20 * 10**6
MAX_IMPORTED_SEATS = 100  # people in one game
MAX_IMPORTED_SCORE = 10**9
MAX_IMPORTED_NAMES = 1000
MAX_IMPORTED_PAIRS = 50_000  # that meet
MAX_IMPORTED_COLUMNS = 1000
MAX_QUERY_LENGTH = 20_000
MAX_QUERY_SECONDS = 10
MAX_QUERY_BYTES = 10**9  # of memory
MAX_QUERY_ROWS = 100_000
MAX_TRIALS = 10_000
MAX_TUNING_FIELD = 16
MAX_RUNGS = 10
MAX_SOLVE_ROUNDS = 5 * 10**6  # behind one reply, all in memory
MAX_COSTLIEST = 50  # decisions that an explanation lists
MAX_DECISION_ROWS = 3 * 10**6  # in memory; a file may have more
MAX_SAMPLES = 100_000  # guesses behind one piece of advice
MAX_STRATEGY_FILE_BYTES = 10**6
MAX_STRATEGY_LENGTH = 8000  # of its text
MAX_HYBRID_PARTS = 8
MAX_FORMULA_LENGTH = 3000  # of its text, with all its expressions and parameters
MAX_EXPRESSION_LENGTH = 1000
MAX_EXPRESSION_NESTING = 60  # each further term of a sum counts as one
MAX_PARAMETER = 10**9
MAX_FOLDER_FILES = 500  # .py and .toml, in a folder of bots
MAX_MANIFEST_BYTES = 10**6  # a bundle's specification and notes
MAX_MATRIX_CHOICES = 10
MAX_MATRIX_LENGTH = 5000
MAX_MATRIX_DIGITS = 100  # of the payoffs' common denominator
MAX_CHOICE_LENGTH = 40
