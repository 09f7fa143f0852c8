import knocklab


@knocklab.strategy("ninecard", decides="knock")
def careful(view, below=knocklab.integer(20, 0, 60)):  # noqa: B008
    return view.deadwood < below
