"""Headless Chromium, for the tests and benchmarks of pages."""
import json
import os
import shutil
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.by import By

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update", "--disable-dev-shm-usage",
         "--disable-ipc-flooding-protection"]  # a crawl opens over 200 addresses in ten seconds
LAPTOP = (1366, 768)

# Resolves once the condition holds; polling in the page spares a round trip each time.
WAIT = """const done = arguments[0];
          (function poll() { if (%s) done(performance.now()); else setTimeout(poll, 2); })();"""
DRAWN = "document.body.dataset.shown === location.hash && !document.body.ariaBusy"


class Browser:
    def __init__(self, size=LAPTOP, logs=True):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        for flag in FLAGS + ["--no-sandbox"] * (os.geteuid() == 0):
            options.add_argument(flag)
        if logs:
            options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        self.driver = webdriver.Chrome(service=Service(shutil.which("chromedriver")),
                                       options=options)
        self.driver.set_script_timeout(60)
        self.resize(*size)

    def close(self):
        self.driver.quit()

    def resize(self, width, height, scale=1):
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": width, "height": height, "deviceScaleFactor": scale, "mobile": False})

    def allow_scripts(self, allowed):
        self.driver.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": not allowed})

    def load(self, page, fragment=""):
        """Load a file or an address afresh."""
        self.driver.get("about:blank")
        self.driver.get((page.resolve().as_uri() if isinstance(page, Path) else page) + fragment)

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def wait_until(self, condition):
        """Return the page's clock, in milliseconds, when a JavaScript condition holds."""
        return self.driver.execute_async_script(WAIT % condition)

    def settle(self):
        """Wait until the site has drawn the page that its address names."""
        return self.wait_until(DRAWN)

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        """The text of each visible element that matches."""
        return self.run("""return [...document.querySelectorAll(arguments[0])]
                           .filter(node => node.checkVisibility()).map(node => node.innerText)""",
                        selector)

    def press(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def requests(self):
        """The addresses that pages have asked for since the last call."""
        events = [json.loads(entry["message"])["message"]
                  for entry in self.driver.get_log("performance")]
        return [event["params"]["request"]["url"] for event in events
                if event["method"] == "Network.requestWillBeSent"
                and not event["params"]["documentURL"].startswith("chrome")]

    def faults(self):
        """Console errors and warnings, and requests to any network, since the last call."""
        return ([entry["message"] for entry in self.driver.get_log("browser")
                 if entry["level"] in ("SEVERE", "WARNING")]
                + [url for url in self.requests() if not url.startswith(("file:", "data:"))])
