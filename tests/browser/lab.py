"""Helpers that start a JupyterLab server and drive its user interface."""

import os
import re
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from playwright.sync_api import expect

TIMEOUT_SECONDS = 180  # allows for a heavily loaded machine


def wait_until(get_result, description):
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not (result := get_result()):
        assert time.monotonic() < deadline, f"timed out after {TIMEOUT_SECONDS} s waiting for {description}"
        time.sleep(0.2)
    return result


@contextmanager
def run_lab_server(command, working_directory):
    """Run ``command`` in ``working_directory`` with an isolated configuration, and yield the server's URL."""
    options = ["--port=0", "--no-browser", "--allow-root", "--IdentityProvider.token=test"]
    # JupyterLab would otherwise make network requests for news and updates.
    options += ["--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
    options += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    environment = {"JUPYTER_PATH": str(Path(sys.prefix, "share", "jupyter"))} | os.environ
    for variable in "JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "JUPYTERLAB_WORKSPACES_DIR":
        environment[variable] = str(working_directory / ".jupyter" / variable)
    log_path = working_directory / "lab.log"
    with log_path.open("wb") as log_file:
        server = psutil.Popen(
            [*command, *options], cwd=working_directory, env=environment, stdout=log_file, stderr=log_file
        )

    def find_server_url():
        assert server.poll() is None, log_path.read_text("utf-8")
        url_match = re.search(r"http://127\.0\.0\.1:[1-9]\d*", log_path.read_text("utf-8"))
        # The server logs its URL shortly before it starts listening.
        is_listening = any(socket.status == psutil.CONN_LISTEN for socket in server.net_connections())
        return is_listening and url_match

    try:
        yield wait_until(find_server_url, "JupyterLab's URL")[0]
    finally:
        for process in [*server.children(recursive=True), server]:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        server.wait()


def open_notebook(browser, server_url, notebook_path, **options):
    page = browser.new_page(**{"viewport": {"width": 1280, "height": 1400}} | options)
    page.set_default_timeout(1000 * TIMEOUT_SECONDS)
    page.goto(f"{server_url}/lab/tree/{notebook_path}?token=test&reset")
    wait_until_idle(page)
    return page


def wait_until_idle(page):
    expect(page.locator("#jp-main-statusbar")).to_contain_text("| Idle", timeout=1000 * TIMEOUT_SECONDS)


def select_menu_item(page, menu_label, *item_labels):
    page.locator(".lm-MenuBar-itemLabel").get_by_text(menu_label, exact=True).click()
    for item_label in item_labels:
        page.locator(".lm-Menu-itemLabel").get_by_text(item_label, exact=True).click()
