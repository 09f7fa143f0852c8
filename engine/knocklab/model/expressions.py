"""From a formula's text to its steps. The text is parsed, and never evaluated."""

import ast
import difflib
import re
from collections.abc import Sequence
from functools import reduce
from itertools import pairwise

from knocklab.kernel.steps import FACT, GIVEN, IF, INDEX, LARGEST, NUMBER, PARAMETER, Program, Step
from knocklab.model.errors import InputError, quoted
from knocklab.model.facts import Facts
from knocklab.model.limits import MAX_EXPRESSION_LENGTH, MAX_EXPRESSION_NESTING

_ARITHMETIC = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.Pow: "**",
}
_COMPARISONS = {ast.Lt: "<", ast.LtE: "<=", ast.Eq: "==", ast.NotEq: "!="}
_MIRRORED = {ast.Gt: "<", ast.GtE: "<="}
_TRUTHS = {"true": 1.0, "false": 0.0}
RESERVED = ("min", "max", "abs", *_TRUTHS)
SYNTAX = (
    "numbers, names, + - * / // % **, comparisons, and, or, not, a if c else b, min, max, abs "
    "and [1, 2, 3][index]"
)
_TYPESET = str.maketrans("−–×÷", "--*/")
_SLIPS = {
    r"=<|=>|[≤≥≠]": "Write <=, >= or !=.",
    r"(?<![<>=!])=(?!=)": "Write == to compare.",
    r"&+": "Write and.",
    r"\|+": "Write or.",
    r"!(?!=)": "Write not.",
    r"\^": "Write ** for a power.",
    r"[^\w\s.,()\[\]+*/%<>=!-]": f"That character is not allowed. A formula can use {SYNTAX}.",
}


class FormulaError(InputError):
    """A slip, with its place in the text of one formula."""

    def __init__(self, question: str, cause: str, start: int, end: int) -> None:
        super().__init__(f"In the {question} formula, at character {start + 1}: {cause}")
        self.question, self.cause, self.start, self.end = question, cause, start, end


def plain(text: str) -> str:
    """One line in lower case, without comments, and every character where it was."""
    blanked = re.sub(r"#.*|\s", lambda found: " " * len(found[0]), text)
    return re.sub("[A-Z]", lambda found: found[0].lower(), blanked.translate(_TYPESET))


class Expression:
    """One formula, checked."""

    def __init__(self, facts: Facts, parameters: Sequence[str], question: str, text: str) -> None:
        self._facts, self._parameters, self._question = facts, parameters, question
        self._steps: list[Step] = []
        self.facts: list[str] = []  # that it names
        self.parameters: set[str] = set()  # likewise
        answer = self._place(self._parsed(text), 1)
        self.program = Program(tuple(self._steps), answer)

    def _parsed(self, text: str) -> ast.expr:
        if len(text) > MAX_EXPRESSION_LENGTH:
            cause = f"It is longer than the limit of {MAX_EXPRESSION_LENGTH:,} characters."
            raise FormulaError(self._question, cause, MAX_EXPRESSION_LENGTH, len(text))
        line = plain(text)
        for slip, mend in _SLIPS.items():
            if found := re.search(slip, line, re.ASCII):
                raise FormulaError(self._question, f"{quoted(found[0])}: {mend}", *found.span())
        self._line, self._indent = line, len(line) - len(line.lstrip())
        try:
            return ast.parse(line.strip(), mode="eval").body
        except (RecursionError, MemoryError):
            raise self._too_deep(None) from None
        except SyntaxError as error:
            end = len(line.rstrip())
            start = self._indent + error.offset - 1 if error.offset else end
            cause = error.msg.replace("invalid syntax", "this cannot be read")
            if start >= end:
                start, cause = max(end - 1, 0), "the expression is incomplete"
            cause = f"{cause[0].upper()}{cause[1:].rstrip('.')}{'.' * ('?' not in cause)}"
            raise FormulaError(self._question, cause, start, start + 1) from None

    def _refuse(self, node: ast.expr | None, cause: str) -> FormulaError:
        if node is None:
            return FormulaError(self._question, cause, 0, len(self._line))
        start, end = (self._indent + (at or 0) for at in (node.col_offset, node.end_col_offset))
        return FormulaError(self._question, cause, start, end)

    def _too_deep(self, node: ast.expr | None) -> FormulaError:
        return self._refuse(node, f"It nests deeper than the limit of {MAX_EXPRESSION_NESTING}.")

    def _place(self, node: ast.expr, depth: int) -> int:
        if depth > MAX_EXPRESSION_NESTING:
            raise self._too_deep(node)

        def places(*nodes: ast.expr) -> list[int]:
            return [self._place(each, depth + 1) for each in nodes]

        match node:
            case ast.Constant(value=int() | float() as number):
                if number > LARGEST:
                    raise self._refuse(node, f"The largest number is {LARGEST:g}.")
                return self._number(float(number))
            case ast.Name():
                return self._name(node)
            case ast.BinOp(left, op, right) if type(op) in _ARITHMETIC:
                return self._step(_ARITHMETIC[type(op)], *places(left, right))
            case ast.UnaryOp(ast.UAdd(), operand):
                return places(operand)[0]
            case ast.UnaryOp(ast.USub() | ast.Not() as sign, operand):
                operation = "==" if isinstance(sign, ast.Not) else "-"
                return self._step(operation, self._number(0.0), *places(operand))
            case ast.BoolOp(op, values):
                return reduce(self._and if isinstance(op, ast.And) else self._or, places(*values))
            case ast.Compare(left, ops, rest) if set(map(type, ops)) <= {*_COMPARISONS, *_MIRRORED}:
                return reduce(self._and, map(self._compare, ops, pairwise(places(left, *rest))))
            case ast.IfExp(test, body, otherwise):
                return self._step(IF, *places(test, body, otherwise))
            case ast.Call(ast.Name("abs"), [argument], []):
                [place] = places(argument)
                return self._most(place, self._step("-", self._number(0.0), place))
            case ast.Call(ast.Name("min" | "max" as name), [_, _, *_] as arguments, []):
                return reduce(self._least if name == "min" else self._most, places(*arguments))
            case ast.Call():
                raise self._refuse(node, "The functions are min(a, b, …), max(a, b, …) and abs(a).")
            case ast.Subscript(ast.List([_, *_] as items) | ast.Tuple([_, *_] as items), index):
                return self._step(INDEX, *places(index, *items))
            case ast.Tuple():
                raise self._refuse(
                    node,
                    "A comma is allowed only in a list or in min and max. Write decimals with a "
                    "point, like 2.5.",
                )
            case ast.List():
                raise self._refuse(node, "A list needs an index, as in [30, 25, 20][turn].")
        raise self._refuse(node, f"That syntax is not allowed. A formula can use {SYNTAX}.")

    def _and(self, a: int, b: int) -> int:
        return self._step(IF, a, b, a)

    def _or(self, a: int, b: int) -> int:
        return self._step(IF, a, a, b)

    def _compare(self, sign: ast.cmpop, pair: tuple[int, int]) -> int:
        if type(sign) in _MIRRORED:
            return self._step(_MIRRORED[type(sign)], *pair[::-1])
        return self._step(_COMPARISONS[type(sign)], *pair)

    def _least(self, a: int, b: int) -> int:
        return self._step(IF, self._step("<", b, a), b, a)

    def _most(self, a: int, b: int) -> int:
        return self._step(IF, self._step("<", a, b), b, a)

    def _name(self, node: ast.Name) -> int:
        """A parameter hides a fact of its name, so that a new fact breaks no stored formula."""
        name, facts = node.id, self._facts
        if name in _TRUTHS:
            return self._number(_TRUTHS[name])
        if name in self._parameters:
            self.parameters.add(name)
            return self._add(Step(PARAMETER, value=self._parameters.index(name)))
        if (fact := facts.named.get(name, facts.renamed.get(name))) is None:
            known = [*self._parameters, *(f.name for f in facts if f.suits(self._question))]
            near = difflib.get_close_matches(name[:80], known, 1)
            hint = (
                f"did you mean {near[0]}?"
                if near
                else "there is no fact or parameter of that name."
            )
            raise self._refuse(node, f"{name[:60]}: {hint}")
        if not fact.suits(self._question):
            raise self._refuse(node, f"{name} is a fact for {' and '.join(fact.only)} only.")
        self.facts += [fact.name] * (fact.name not in self.facts)
        number = facts.functions.index
        given = (self._add(Step(GIVEN, value=number(fact.given))),) if fact.given else ()
        return self._add(Step(FACT, given, number(fact.compute), fact.of_action))

    def _number(self, number: float) -> int:
        return self._add(Step(NUMBER, value=number))

    def _step(self, operation: str, *inputs: int) -> int:
        of_action = any(self._steps[place].of_action for place in inputs)
        return self._add(Step(operation, inputs, of_action=of_action))

    def _add(self, step: Step) -> int:
        if step not in self._steps:
            self._steps.append(step)
        return self._steps.index(step)
