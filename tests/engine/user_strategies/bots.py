"""Writes the files of users' bots."""

import knocklab


def bot(file, body, name=None, top="", keys=""):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(
        f'import knocklab\n{top}\n@knocklab.strategy("ninecard", decides="knock"{keys})\n'
        f"def {name or file.stem}(view):\n    {body}\n"
    )
    return file


def knocker(file, limit, name=None):
    return bot(file, f"return view.deadwood < {limit}", name)


def means(frame):
    return frame["mean"].tolist()


def presets(*limits, **keys):
    """The built-in strategies that play as `knocker` does."""
    return knocklab.tournament("ninecard", *(f"conservative:knock={n}" for n in limits), **keys)
