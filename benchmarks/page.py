"""Measures a web page's frame rate in Chromium, at a phone's size and with the CPU slowed."""

import shutil
import tempfile
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser, sync_playwright

import glpend

PHONE = {"viewport": {"width": 360, "height": 740}, "device_scale_factor": 3, "is_mobile": True}
PHONE["has_touch"] = True
SLOWDOWN, SECONDS = 4, 10
# The plots are full, and so slowest to draw, once the run has lasted as long as they show.
FILL_THE_PLOTS = "for (let n = 0; n < 3600; n++) document.getElementById('step').click()"
# Each picture starts by clearing its canvas. This lists when that happens, for each canvas.
DRAWING_TIMES = """async seconds => {
    const times = new Map([...document.querySelectorAll("canvas")].map(x => [x, []]));
    const { prototype } = CanvasRenderingContext2D, { clearRect } = prototype;
    prototype.clearRect = function (...box) {
        times.get(this.canvas).push(performance.now() / 1000);
        clearRect.apply(this, box);
    };
    await new Promise(resolve => setTimeout(resolve, 1000 * seconds));
    return [...times.values()];
}"""
CLOCK = "Number(document.getElementById('readouts').textContent.split(' ')[1])"


def measure(browser: Browser, path: Path, preset: str, panels: str | list[str]) -> None:
    scene = glpend.Scene.load(preset).with_values({"view.panels": panels})
    glpend.render(scene, path)
    with browser.new_context(**PHONE) as context:
        page = context.new_page()
        page.goto(path.as_uri())
        page.evaluate(FILL_THE_PLOTS)
        context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": SLOWDOWN})
        page.tap("#play")
        page.evaluate("scrollTo(0, 60)")  # all four plots are then in view
        page.wait_for_timeout(1000)
        start = page.evaluate(CLOCK)
        frames, *plots = page.evaluate(DRAWING_TIMES, SECONDS)
        speed = (page.evaluate(CLOCK) - start) / np.ptp(frames)
    worst = min(np.histogram(frames, frames[0] + np.arange(SECONDS))[0])
    print(
        f"{preset}, {path.stat().st_size / 1000:.0f} kB: {1 / np.diff(frames).mean():.1f} fps, "
        f"{worst} in the worst second, at {speed:.2f} times real time"
    )
    if plots:
        print(f"  each of its {len(plots)} plots: {min(map(len, plots)) / SECONDS:.1f} fps")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        chromium = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        for case in (("forced", "all"), ("forced", []), ("chain", []), ("wave", [])):
            measure(chromium, Path(folder, "page.html"), *case)
