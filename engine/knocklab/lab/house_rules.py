"""House rules that people have named."""

from collections.abc import Mapping

from knocklab.model.errors import InputError
from knocklab.model.game import Game
from knocklab.model.parameters import Value, as_text, read_values, with_defaults
from knocklab.store.documents import Documents
from knocklab.verdicts.names import rules_in_words

KIND = "house rules"
MAX_NAME_LENGTH = 50
STANDARD = "Standard rules"


def changed_rules(game: Game, given: Mapping[str, object]) -> dict[str, Value]:
    """Checked, and without those that are at their defaults."""
    usual = with_defaults(game.house_rules, {})
    values = read_values(game.house_rules, given, "rule")
    return {name: value for name, value in values.items() if value != usual.get(name)}


class NamedRules:
    """Those of one game. Names that differ only in capitals or spaces are the same."""

    def __init__(self, documents: Documents, game: Game) -> None:
        self._documents, self._game = documents, game

    def all(self) -> dict[str, dict[str, str]]:
        """By name, in order: the rules that differ from the standard ones, as text."""
        kept = sorted(self._documents.list(KIND).items())
        return {body["name"]: body["rules"] for _, body in kept if body["game"] == self._game.name}

    def name_of(self, changed: Mapping[str, Value], preferred: str | None = None) -> str | None:
        texts = {rule: as_text(value) for rule, value in changed.items()}
        names = [name for name, kept in self.all().items() if kept == texts]
        return preferred if preferred in names else next(iter(names), None)

    def told(self, changed: Mapping[str, Value], preferred: str | None = None) -> str:
        """By their name, or else one by one."""
        if not changed:
            return STANDARD.lower()
        name = self.name_of(changed, preferred)
        return f"house rules: {name or ', '.join(rules_in_words(self._game, changed))}"

    def in_use(self, name: str) -> str | None:
        """The name as it is kept, if it is."""
        return next((it for it in self.all() if self._key(it) == self._key(name)), None)

    def checked_name(self, name: str, rules: Mapping[str, object]) -> str:
        """As it would be kept. Raises why these rules cannot have it."""
        name, changed = " ".join(name.split()), changed_rules(self._game, rules)
        if not 0 < len(name) <= MAX_NAME_LENGTH:
            raise InputError(f"Give the rules a name of 1 to {MAX_NAME_LENGTH} characters.")
        if self._key(name) == self._key(STANDARD):
            raise InputError(
                f"“{STANDARD}” is the name of the game's own rules. Give yours another name."
            )
        if not changed:
            raise InputError(
                "These are the standard rules. Change a house rule before you name them."
            )
        return name

    def save(self, name: str, rules: Mapping[str, object]) -> str:
        """Replaces what had that name. Returns the name as it is kept."""
        name, changed = self.checked_name(name, rules), changed_rules(self._game, rules)
        texts = {rule: as_text(value) for rule, value in changed.items()}
        body = {"game": self._game.name, "name": name, "rules": texts}
        self._documents.put(KIND, self._key(name), body)
        return name

    def delete(self, name: str) -> None:
        self._documents.delete(KIND, self._key(name))

    def _key(self, name: str) -> str:
        return f"{self._game.name}/{' '.join(name.split()).casefold()}"
