"""Measures a web page's frame rate in Chromium, at a phone's size and with the CPU slowed."""

import shutil
import tempfile
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser, sync_playwright

import glpend

PHONE = {"viewport": {"width": 360, "height": 740}, "device_scale_factor": 3, "is_mobile": True}
SLOWDOWN, SECONDS = 4, 10
# The plots are full, and so slowest to draw, once the run has lasted as long as they show.
FILL_THE_PLOTS = "for (let n = 0; n < 3600; n++) document.getElementById('step').click()"
FRAME_TIMES = """seconds => new Promise(resolve => {
    const times = [];
    const note = now => now - times[0] > 1000 * seconds ? resolve(times) :
        (times.push(now), requestAnimationFrame(note));
    requestAnimationFrame(note);
})"""
CLOCK = "Number(document.getElementById('readouts').textContent.split(' ')[1])"


def measure(browser: Browser, path: Path, preset: str, panels: str | list[str]) -> None:
    scene = glpend.Scene.load(preset).with_values({"view.panels": panels})
    glpend.render(scene, path)
    with browser.new_context(**PHONE) as context:
        page = context.new_page()
        page.goto(path.as_uri())
        page.evaluate(FILL_THE_PLOTS)
        context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": SLOWDOWN})
        page.click("#play")
        page.wait_for_timeout(1000)
        start, times = page.evaluate(CLOCK), np.array(page.evaluate(FRAME_TIMES, SECONDS)) / 1000
        speed = (page.evaluate(CLOCK) - start) / np.ptp(times)
    worst = min(np.histogram(times, times[0] + np.arange(SECONDS))[0])
    print(
        f"{preset} with {len(scene.view.panels)} plots, {path.stat().st_size / 1000:.0f} kB: "
        f"{1 / np.diff(times).mean():.1f} fps, {worst} in the worst second, {speed:.2f}× real time"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        chromium = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        for case in (("forced", "all"), ("simple", []), ("chain", []), ("wave", [])):
            measure(chromium, Path(folder, "page.html"), *case)
