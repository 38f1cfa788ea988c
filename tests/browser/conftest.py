"""Fixtures for the tests that need the built site, a browser or JavaScript."""

import functools
import json
import os
import shutil
import subprocess
from pathlib import Path

from helpers.widgets.live import render_placeholder
from mnist_book.command.widget_script import render_widget_script
from mnist_book.site.widgets import WIDGETS_WITH_DIGIT_DATA, write_digits_script
from tools import ROOT
from tools.book.chromium import launch_chromium

import deno
import pytest
from playwright.sync_api import sync_playwright

SITE_DIRECTORY = ROOT / "_build" / "html"
JOBS_SCRIPT_PATH = Path(__file__).with_name("jobs.js")
LOCAL_URL_SCHEMES = ("file:", "data:", "blob:")
DESKTOP_VIEWPORT = {"width": 1280, "height": 900}
PHONE_VIEWPORT = {"width": 390, "height": 844}


def write_page(widget, output_directory):
    """Write a page that contains only the placeholder HTML and the script of ``widget``."""
    widget.site_name = widget.site_name or type(widget).__name__
    (output_directory / "widget.js").write_text(render_widget_script(widget), encoding="utf-8")
    if isinstance(widget, WIDGETS_WITH_DIGIT_DATA):
        write_digits_script(output_directory)
    placeholder = render_placeholder(widget.purpose, widget.site_name)
    page = f'<!doctype html><meta charset="utf-8">{placeholder}<script src="widget.js"></script>'
    (output_directory / "widget.html").write_text(page, encoding="utf-8")
    return output_directory / "widget.html"


def skip_unless_ci(reason):
    """Skip the test, but fail it in CI, where a skip would hide that nothing was checked."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def site_directory():
    if not (SITE_DIRECTORY / "index.html").exists():
        skip_unless_ci("The site is not built. Run `make book` or `jupyter-book build .` first.")
    return SITE_DIRECTORY


@pytest.fixture(scope="module")  # while Playwright runs, its event loop keeps other tests from starting one
def launch_browser():
    with sync_playwright() as playwright:

        @functools.cache
        def get_cached_browser(engine):
            if engine == "firefox":
                path = shutil.which("firefox-esr") or shutil.which("firefox") or skip_unless_ci("No Firefox.")
                return playwright.firefox.launch(channel="moz-firefox", executable_path=path)
            try:
                return launch_chromium(playwright)
            except FileNotFoundError as error:
                skip_unless_ci(str(error))

        yield get_cached_browser


@pytest.fixture(scope="module")
def browser(launch_browser):
    return launch_browser("chromium")


@pytest.fixture(scope="module")
def open_tab(launch_browser):
    """Provide an offline tab and the list of its errors. Reusing a tab halves a page's load time."""

    @functools.cache
    def get_cached_tab(engine="chromium", **options):
        page = launch_browser(engine).new_page(offline=True, reduced_motion="reduce", **options)
        errors = []

        def record_network_request(request):
            if not request.url.startswith(LOCAL_URL_SCHEMES):
                errors.append(f"request: {request.url}")

        page.on("request", record_network_request)
        page.on("pageerror", lambda error: errors.append(f"uncaught: {error}"))
        page.on("console", lambda message: message.type == "error" and errors.append(message.text[:300]))
        return page, errors

    return get_cached_tab


@pytest.fixture
def open_page(open_tab):
    """Provide a function that opens an HTML file. A console error or a network request fails the test."""
    error_lists = []

    def load_page(path, viewport=DESKTOP_VIEWPORT, **options):
        page, errors = open_tab(**options)
        errors.clear()
        error_lists.append(errors)
        page.set_viewport_size(viewport)
        page.goto(path.as_uri())
        return page

    yield load_page
    assert not any(error_lists), error_lists


@pytest.fixture(params=["chromium", "firefox"])
def open_widget(request, open_page, tmp_path_factory):
    """Provide a function that opens a widget on a standalone page, once per browser engine."""

    def load_widget(widget, **options):
        page = open_page(write_page(widget, tmp_path_factory.getbasetemp()), engine=request.param, **options)
        page.locator(".card").wait_for()
        return page

    return load_widget


@pytest.fixture(scope="session")
def run_javascript():
    """Provide a function that runs a job of ``jobs.js`` under Deno, and returns its JSON result."""

    def run_job(job_name, **arguments):
        command = [deno.find_deno_bin(), "run", "--quiet", "--no-remote", JOBS_SCRIPT_PATH, job_name]
        environment = os.environ | {"DENO_NO_UPDATE_CHECK": "1"}
        stdin_bytes = json.dumps(arguments).encode()
        return json.loads(subprocess.check_output(command, input=stdin_bytes, env=environment))

    return run_job
