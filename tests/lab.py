"""Drive real JupyterLab in headless Chromium, for the tests and the benchmarks."""

import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from itertools import pairwise
from pathlib import Path

import nbformat
import psutil
from playwright.sync_api import expect, sync_playwright

from tests.needs import skip_unless_released

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
NOTEBOOK = "window.jupyterapp.shell.currentWidget"
ONLY_IN_TESTS = re.compile(r"_NUM_THREADS$|^JUPYTER_PREFER_ENV_PATH$")  # a student has not set these
PATIENCE = 300_000  # milliseconds
expect.set_options(timeout=PATIENCE)


def find_chromium():
    names = [os.environ.get("TEXTCLF_CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    return next(filter(None, map(shutil.which, names)), None)


class Lab:
    """One browser page on a running JupyterLab."""

    def __init__(self, browser, server, scratch):
        self.browser, self.server, self.scratch = browser, server, scratch
        self.page, self.folder = None, scratch / "course"

    def start(self):
        """Start the server and open it in a new window, after closing any earlier ones."""
        if self.page:
            self.page.close()
        self.server.close()
        address = self.server.enter_context(running_server(self.scratch))
        self.page = self.browser.new_page(viewport={"width": 1280, "height": 720})
        self.page.set_default_timeout(PATIENCE)
        self.page.goto(address)
        self.wait_until_loaded()
        self.page.wait_for_function(f"() => {NOTEBOOK}?.context?.path === '00_start_here.ipynb'")

    def wait_until_loaded(self):
        self.page.wait_for_function("() => window.jupyterapp")
        self.page.evaluate("async () => { await window.jupyterapp.restored }")

    def write(self, name, *sources):
        """Make a notebook of these code cells, and open it."""
        cells = [nbformat.v4.new_code_cell(source.strip()) for source in sources]
        metadata = {"kernelspec": {"name": "python3", "display_name": ""}}
        nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=metadata), self.folder / name)
        self.open(name)

    def save(self):
        """Save as the autosave does, without touching the keyboard or the mouse."""
        self.page.evaluate(f"async () => {{ await {NOTEBOOK}.context.save() }}")

    def cell(self, holding):
        """Scroll to, and return, the first cell whose source holds some text."""
        index = [holding in source for _, source in self.sources()].index(True)
        self.page.evaluate(f"async i => {{ await {NOTEBOOK}.content.scrollToItem(i) }}", index)
        return self.page.locator(f".jp-Notebook:visible .jp-Cell[data-windowed-list-index='{index}']")

    def sources(self):
        return self.page.evaluate(
            f"() => [...{NOTEBOOK}.model.cells].map(cell => [cell.type, cell.sharedModel.source])"
        )

    def command(self, name, **args):
        self.page.evaluate(
            "([name, args]) => { window.jupyterapp.commands.execute(name, args) }", [name, args]
        )

    def open(self, name, whole=True, alone=True):
        """Open a notebook, with a kernel. JupyterLab draws only the cells in view, unless `whole`."""
        if not (self.folder / name).is_file():
            skip_unless_released(name)
        self.page.evaluate(
            """async ([path, whole, alone]) => {
                const app = window.jupyterapp;
                await app.commands.execute("deck:stop");
                await Promise.all([...(alone ? app.shell.widgets("main") : [])].map(async widget => {
                    await widget.sessionContext?.shutdown();
                    widget.dispose();
                }));
                const panel = await app.commands.execute("docmanager:open", {path});
                await panel.context.ready;
                await panel.sessionContext.ready;
                await panel.sessionContext.session.kernel.info;
                const notebook = panel.content;
                if (whole) notebook.notebookConfig = {...notebook.notebookConfig, windowingMode: "none"};
                app.shell.activateById(panel.id);
                app.shell.collapseLeft();
            }""",
            [name, whole, alone],
        )
        self.page.wait_for_function(f"path => {NOTEBOOK}?.context?.path === path", arg=name)

    def is_open(self, name):
        return self.page.evaluate(f"() => {NOTEBOOK}?.context?.path") == name

    def restart_kernel(self):
        self.page.evaluate(f"async () => {{ await {NOTEBOOK}.sessionContext.restartKernel() }}")

    def run_all(self):
        self.page.evaluate(
            "async () => { await window.jupyterapp.commands.execute('notebook:run-all-cells') }"
        )
        assert self.errors() == []

    def run_cell(self, holding, command="notebook:run-cell", wait=True):
        """Select the first code cell whose source holds some text, and run it or another command."""
        self.page.evaluate(
            f"""async ([text, command, wait]) => {{
                const notebook = {NOTEBOOK}.content;
                const wanted = ({{model: m}}) => m.type === "code" && m.sharedModel.source.includes(text);
                notebook.activeCellIndex = notebook.widgets.findIndex(wanted);
                const done = window.jupyterapp.commands.execute(command);
                if (wait) await done;
            }}""",
            [holding, command, wait],
        )

    def errors(self):
        loud = "[data-mime-type$='jupyter.stderr'], [data-mime-type$='.error'], .jupyter-widgets-error-widget"
        return self.page.locator(f".jp-Notebook :is({loud})").all_inner_texts()

    def explorer(self, label):
        """Return the first output that has a control with this label."""
        control = self.page.locator(".widget-label", has_text=re.compile(f"^{re.escape(label)}$"))
        output = self.page.locator(".jp-OutputArea-output", has=control).first
        output.scroll_into_view_if_needed()
        return output

    def drag(self, slider, to, steps=25):
        """Drag a slider's handle quickly to a fraction of its track."""
        handle, track = slider.locator(".noUi-handle"), slider.locator(".noUi-base").bounding_box()
        handle.hover()
        self.page.mouse.down()
        self.page.mouse.move(track["x"] + to * track["width"], track["y"], steps=steps)
        self.page.mouse.up()

    def settle(self):
        """Wait until the kernel has answered every change of a control, and the page shows it."""
        self.page.evaluate(
            f"""async () => {{
                const kernel = {NOTEBOOK}.sessionContext.session.kernel;
                const fromControl = future => future.msg.header.msg_type === "comm_msg";
                const waiting = () => [...kernel._futures.values()].some(fromControl);
                do await new Promise(done => setTimeout(done, 150)); while (waiting());
            }}"""
        )

    def view(self, output):
        """Return a hash of an explorer's picture, and its caption."""
        self.settle()
        pictures = output.locator("img.widget-image").evaluate_all(
            """images => Promise.all(images.map(async image => {
                await image.decode();
                const bytes = await (await fetch(image.src)).arrayBuffer();
                return new Uint8Array(await crypto.subtle.digest("SHA-1", bytes)).join();
            }))"""
        )
        return pictures, output.locator(".widget-html-content").last.inner_text()

    def nudge(self, slider, *keys):
        """Press keys on a slider, waiting for each frame."""
        for key in keys:
            slider.locator(".noUi-handle").press(key)
            self.settle()

    def slides(self):
        """Return the index of each slide's last cell, with which the whole slide shows."""
        kinds = self.page.evaluate(
            f"() => [...{NOTEBOOK}.content.model.cells].map(cell => cell.getMetadata('slideshow').slide_type)"
        )
        shown = [i for i, kind in enumerate(kinds) if kind != "skip"]
        return [i for i, after in pairwise(shown) if kinds[after] == "slide"] + shown[-1:]

    def present(self, cell):
        """Show, in presentation mode, the slide that holds a cell."""
        if not self.page.locator(".jp-Deck").count():
            self.page.locator("[data-command='deck:toggle']:visible").click()
            self.page.locator(".jp-Deck").wait_for()
        self.page.evaluate(f"i => {{ {NOTEBOOK}.content.activeCellIndex = i }}", cell)
        self.page.wait_for_function(
            f"i => {NOTEBOOK}.content.widgets[i].hasClass('jp-deck-mod-visible')", arg=cell
        )

    def leave_slides(self):
        if self.page.locator(".jp-Deck").count():
            self.page.get_by_title("Exit Deck").click()
            expect(self.page.locator(".jp-Deck")).to_have_count(0)

    def cut_off(self):
        """Return the code on the present slide that runs past its box."""
        boxes = self.page.locator(".jp-deck-mod-onscreen :is(.cm-scroller, pre):visible")
        return boxes.evaluate_all(
            "all => all.filter(box => box.scrollWidth > box.clientWidth + 1).map(box => box.innerText)"
        )

    def cell_of(self, output):
        return output.evaluate(
            f"node => {NOTEBOOK}.content.widgets.findIndex(cell => cell.node.contains(node))"
        )

    def slide_height(self):
        cells = self.page.locator(".jp-Deck .jp-deck-mod-onscreen")
        return cells.evaluate_all("cells => cells.reduce((sum, cell) => sum + cell.offsetHeight, 0)")


@contextmanager
def running_server(scratch):
    """Start the course as a student does, in a folder and with settings of its own, and yield its address."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    token = secrets.token_hex(16)
    own = {name: str(scratch / name) for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR")}
    students = {name: value for name, value in os.environ.items() if not ONLY_IN_TESTS.search(name)}
    path = os.pathsep.join(
        filter(None, [os.getenv("PYTHONPATH"), str(Path(__file__).parents[1])])
    )  # for tests/
    start = [sys.executable, "-m", "textclf_tools.cli", "start", str(scratch / "course"), "--"]
    options = ["--no-browser", f"--port={port}", "--expose-app-in-browser"]
    with open(scratch / "server.log", "w") as log:
        server = psutil.Popen(
            start + options,
            env=students | own | {"JUPYTER_TOKEN": token, "PYTHONPATH": path},
            stdout=log,
            stderr=subprocess.STDOUT,
        )
    try:
        wait_for_port(port, server, scratch / "server.log")
        yield f"http://127.0.0.1:{port}/?token={token}"
    finally:
        if server.poll() is None:
            family = [*server.children(recursive=True), server]
            for process in family:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            server.wait()


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium(), args=QUIET)


@contextmanager
def running_lab(scratch):
    """Yield a Lab on a server of its own."""
    with chromium() as browser, ExitStack() as server:
        lab = Lab(browser, server, scratch)
        lab.start()
        yield lab


def wait_for_port(port, server, log):
    deadline = time.monotonic() + PATIENCE / 1000
    while server.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.2)
    raise RuntimeError(f"JupyterLab did not start:\n{log.read_text()}")
