"""The site on a phone, opened from disk with no network. It is built from parts of lessons, to be quick."""

import re
import shutil
import subprocess
import sys
from functools import partial
from html import unescape
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib.util import find_spec
from pathlib import Path
from threading import Thread

import nbformat
import numpy as np
import pytest

from tests.browser import require_browser
from tests.needs import skip_unless_released, unavailable

pytestmark = pytest.mark.xdist_group("site")

ROOT = Path(__file__).parents[2]
LESSONS = {"02_naive_bayes": "explore_smoothing(", "04_logistic_regression": "explore_surface("}
INDEX = """# Course

See [the first](../notebooks/homework/hw1_a.ipynb) and [the second](../notebooks/homework/hw2_b.ipynb).

```{toctree}
:caption: Lessons
:glob:

../notebooks/*
../notebooks/homework/*
../notebooks/project/*
```
"""
LONG = " + ".join(f"x_{{{i}}}" for i in range(30))
SMALL = rf"""# Small

## Stripes

The zebra has $\alpha \cdot \frac{{a}}{{b}}$ stripes.

$$\sum_{{i}} {LONG}$$

$$y$$

## Wide

In a sentence, ${LONG}$ cannot break.

| First | $y$ |
|---|---|
| ${LONG}$ | $y$ |
"""


def part_of(lesson, call):
    """Return a lesson as far as one explorer, without its other explorers and its links to other lessons."""
    notebook = nbformat.read(ROOT / "notebooks" / f"{lesson}.ipynb", 4)
    last = next(i for i, cell in enumerate(notebook.cells) if call in cell.source)
    notebook.cells = [c for c in notebook.cells[:last] if "explore_" not in c.source] + [notebook.cells[last]]
    for cell in notebook.cells:
        cell.source = re.sub(r"\]\([^)]*\.(ipynb|md)[^)]*\)", "]", cell.source)
    return notebook


def write(path, title, *code):
    cells = [nbformat.v4.new_markdown_cell(title), *map(nbformat.v4.new_code_cell, code)]
    metadata = {"language_info": {"name": "python"}}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=metadata), path)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    require_browser()
    if not all(map(find_spec, ["myst_nb", "furo", "axe_playwright_python"])):
        unavailable("the site's packages are not installed")
    for lesson in LESSONS:
        skip_unless_released(f"{lesson}.ipynb")
    root = tmp_path_factory.mktemp("site")
    for folder in ("docs", "instructor", "notebooks/homework"):
        (root / folder).mkdir(parents=True)
    (root / "docs/index.md").write_text(INDEX)
    for lesson, call in LESSONS.items():
        nbformat.write(part_of(lesson, call), root / "notebooks" / f"{lesson}.ipynb")
    imports = f"import sys\nsys.path.append({str(ROOT)!r})\nfrom tests.small_explorers import *"
    write(root / "notebooks/50_small.ipynb", SMALL, imports, "explore_repeats()", "explore_counting()")
    write(root / "notebooks/homework/hw1_a.ipynb", "# Released")
    write(root / "notebooks/homework/hw2_b.ipynb", "# Unreleased")
    options = ["-qW", "-d", "build/doctrees", "-c", ROOT / "docs", "-D", "homework=hw1"]
    subprocess.run([sys.executable, "-m", "sphinx", *options, ".", "build/site"], cwd=root, check=True)
    yield root / "build/site"
    shutil.rmtree(root)


@pytest.fixture(scope="module")
def browser(site):
    from tests.lab import chromium

    with chromium() as browser:
        yield browser


@pytest.fixture
def web(browser):
    from tests import website

    return website


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_finger_and_the_keys_move_a_slider_to_what_the_kernel_draws(site, browser, web, lesson):
    *before, last = [c.source for c in part_of(lesson, LESSONS[lesson]).cells if c.cell_type == "code"]
    names = {}
    exec("\n".join(before), names)
    live = eval(last, names)
    [(name, control)] = live.controls.items()

    def is_as_in_the_kernel():
        pixels, caption = web.seen(player)
        stated = float(slider.get_attribute("aria-valuetext").replace(",", ""))
        steps = round((np.log10(stated) - control.min) / control.step)
        live.set(**{name: 10 ** round(control.min + steps * control.step, 10)})
        assert caption == unescape(re.sub("<[^>]*>", "", live.caption.value))
        assert np.array_equal(pixels, web.pixels_of(live))
        return stated

    with web.visit(browser, site / f"notebooks/{lesson}.html") as (page, asked):
        player = page.locator(".replay")
        slider = player.get_by_role("slider", name=control.description)
        assert web.weight(asked) < 2e6 and sum("_explorers" in address for address in asked) == 1
        assert np.array_equal(web.seen(player)[0], web.pixels_of(live))
        assert player.locator("..").locator("img").count() == 1, "the saved picture must have gone"
        first = control.value

        web.swipe(page, slider, to=0.85)
        dragged = is_as_in_the_kernel()
        slider.press("ArrowLeft")
        assert first < is_as_in_the_kernel() < dragged
        under, over = (image.bounding_box() for image in player.locator("img").all())
        assert over == pytest.approx(under, abs=0.1) and under["x"] + under["width"] <= 375


def test_too_many_settings_are_thinned_and_the_controls_always_say_what_is_shown(site, browser, web):
    with web.visit(browser, site / "notebooks/50_small.html") as (page, _):
        player = page.get_by_role("group", name="A word, repeated.")
        times, gap = (player.get_by_role("slider", name=name) for name in ("times", "gap"))

        def expect_repeats_of(word):
            caption = web.seen(player)[1]
            count, width = (int(slider.get_attribute("aria-valuetext")) for slider in (times, gap))
            assert caption == ("-" * width).join([word] * count)
            return count, width

        times.press("ArrowRight")
        assert expect_repeats_of("good") == (3, 1)
        player.get_by_label("word").select_option(label="<b>Bad</b>")
        player.get_by_label("case").select_option(label="upper")
        count, width = expect_repeats_of("<B>BAD</B>")
        gap.press("ArrowRight")
        assert expect_repeats_of("<B>BAD</B>") > (count, width), "a key must reach the next recorded position"
        web.swipe(page, times, to=1)
        assert expect_repeats_of("<B>BAD</B>")[0] == 40


def test_a_train_button_replays_a_run_and_says_so(site, browser, web):
    with web.visit(browser, site / "notebooks/50_small.html") as (page, _):
        player = page.get_by_role("group", name="Steps.")
        player.get_by_role("slider").press("End")
        assert web.seen(player)[1] == "not begun" and "recorded runs" in player.inner_text()
        page.evaluate("window.shown = []; addEventListener('replayed', e => shown.push(e.target.innerText))")
        player.get_by_role("button", name="Train (replay)").tap()
        assert web.seen(player)[1] == "all 9 steps" and "step 0" in page.evaluate("shown[0]")


def test_only_a_long_equation_says_that_it_scrolls(site, browser, web):
    with web.visit(browser, site / "notebooks/50_small.html") as (page, _):
        long, short = page.locator("div.math").all()
        web.expect(long).to_have_class(re.compile("more-right"))
        hint = "box => getComputedStyle(box.parentElement, '::after').content"
        assert "scroll" in long.evaluate(hint) and "scroll" not in short.evaluate(hint)


def test_a_formula_in_a_sentence_or_a_table_does_not_widen_the_page(site, browser, web):
    with web.visit(browser, site / "notebooks/50_small.html") as (page, _):
        assert page.evaluate("document.documentElement.scrollWidth") == 375
        web.expect(page.locator("p", has_text="cannot break")).to_have_class(re.compile("more-right"))


@pytest.mark.parametrize("theme", ["light", "dark"])
@pytest.mark.parametrize("lesson", ["02_naive_bayes", "50_small"])
def test_axe_finds_nothing(site, browser, web, lesson, theme):
    with web.visit(browser, site / f"notebooks/{lesson}.html", color_scheme=theme) as (page, _):
        assert web.inaccessible(page) == []


def test_a_search_excerpt_shows_symbols_and_no_tex(site, browser, web):
    """Sphinx fetches the excerpts, so this needs a server."""
    handler = partial(SimpleHTTPRequestHandler, directory=site)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server, browser.new_page() as page:
        Thread(target=server.serve_forever, daemon=True).start()
        page.goto(f"http://127.0.0.1:{server.server_port}/search.html?q=zebra")
        web.expect(page.locator("p.context")).to_contain_text("The zebra has α · (a)/(b) stripes.")
        assert "\\" not in page.locator("p.context").inner_text()
        server.shutdown()


def test_an_instructors_site_holds_only_the_released_homework(site):
    holding = {
        word: [path for path in site.rglob("*") if path.is_file() and word in path.read_bytes()]
        for word in (b"Released", b"Unreleased", b"hw2_b")
    }
    assert holding[b"Released"] and holding[b"Unreleased"] == holding[b"hw2_b"] == []
