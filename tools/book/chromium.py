"""Launch an installed Chromium through Playwright."""

import os
import shutil

from playwright.sync_api import Browser, Playwright


def launch_chromium(playwright: Playwright) -> Browser:
    executable_names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    for path in filter(None, map(shutil.which, [*executable_names, playwright.chromium.executable_path])):
        return playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])
    raise FileNotFoundError(
        "Chromium not found. Run `playwright install chromium`, or set CHROMIUM to the executable's path."
    )
