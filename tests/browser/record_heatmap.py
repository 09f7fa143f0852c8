"""Makes the README's moving picture: `python -m tests.browser.record_heatmap`.

Each frame waits for its redraw, so the picture is the same on any machine and shows no timing.
"""

import io

from PIL import Image
from playwright.sync_api import expect

from tests.benchmarks.measuring import scratch
from tests.browser.harness import cell_at, chromium, middle, new_page, serving, settle
from tests.support import ROOT

SIZE = {"width": 1280, "height": 740}
# A screenshot has no pointer.
POINTER = """() => {
  const dot = document.body.appendChild(document.createElement("div"));
  dot.style = `position: fixed; z-index: 9999999; pointer-events: none; width: 22px; height: 22px;
    margin: -11px; border: 2px solid #222; border-radius: 50%; background: #2223`;
  const follow = ({x, y}) => Object.assign(dot.style, {left: `${x}px`, top: `${y}px`});
  addEventListener("pointermove", follow, true);
}"""


def scenes(page):
    """Yields, after each step, how many milliseconds it is shown for."""
    slider = page.get_by_test_id("stSlider").filter(has_text="Penalty").get_by_role("slider")

    def set_penalty(value):
        steps = value - int(slider.input_value())
        for _ in range(abs(steps)):
            slider.press("ArrowRight" if steps > 0 else "ArrowLeft")
        said = f"penalty {value}" if value else "standard rules"
        expect(page.locator(".st-key-headline")).to_contain_text(said)
        page.mouse.move(*middle(slider.locator("xpath=../..")))

    for penalty in (0, 2, 4, 6):
        set_penalty(penalty)
        yield 700 if penalty else 1600
    page.get_by_text("Every value").click()
    page.wait_for_function("document.querySelector('.js-plotly-plot').data[0].z.length == 61")
    yield 1400
    for penalty in (4, 2, 0):
        set_penalty(penalty)
        yield 700
    for column, row in [(8, 50), (12, 44), (16, 38), (20, 31), (24, 24)]:
        page.mouse.move(*cell_at(page, column, row))
        yield 1600 if column == row else 450


def record():
    frames, durations = [], []
    with scratch() as folder, chromium() as browser, serving(folder / "store.duckdb") as site:
        page = new_page(browser, f"{site}/?game=ninecard", viewport=SIZE)
        page.locator(".hm image").wait_for()
        page.evaluate(POINTER)
        for milliseconds in scenes(page):
            settle(page)
            page.wait_for_timeout(400)  # for labels that fade in
            frame = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
            frames.append(frame.quantize())
            durations.append(milliseconds)
    first, *rest = frames
    first.save(
        ROOT / "docs/live.gif", save_all=True, append_images=rest, duration=durations, loop=0
    )


if __name__ == "__main__":
    record()
