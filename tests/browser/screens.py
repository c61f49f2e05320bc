"""The screens that the app must fit, and checks of what a tab shows."""

import os
from pathlib import Path

AXE = Path(__file__).parents[2] / "gateway/web/node_modules/axe-core/axe.min.js"

PHONE = {"viewport": {"width": 390, "height": 800}, "is_mobile": True, "has_touch": True}
DESKTOP = {"viewport": {"width": 1440, "height": 900}}
WALL = {"viewport": {"width": 2560, "height": 1440}, "has_touch": True}

SCRIPT_BYTES = """performance.getEntriesByType('resource')
    .filter(entry => entry.name.endsWith('.js'))
    .reduce((sum, entry) => sum + entry.encodedBodySize, 0)"""
IS_IDLE_SCRIPT = """() => !document.querySelector('.spinner, [aria-busy=true]')
    && [...document.images].every(i => i.complete || i.getBoundingClientRect().top > innerHeight
        || i.getBoundingClientRect().left > innerWidth || !i.checkVisibility())"""


async def check_screen(tab, name):
    """Assert that axe finds no serious violation. DROLLERY_SCREENSHOTS enables screenshots."""
    await tab.wait_for_function(IS_IDLE_SCRIPT)
    if not await tab.evaluate("'axe' in window"):
        await tab.evaluate(AXE.read_text())
    report = await tab.evaluate("axe.run({resultTypes: ['violations']})")
    violations = [
        f"{violation['id']}: {node['html']} {node['failureSummary']}"
        for violation in report["violations"]
        for node in violation["nodes"]
        if violation["impact"] in ("serious", "critical")
    ]
    assert not violations, "\n".join([name, *violations])
    if directory := os.environ.get("DROLLERY_SCREENSHOTS"):
        await save_screenshots(tab, Path(directory), name)


async def save_screenshots(tab, directory, name):
    """Writes NAME-SIZE-THEME.png for each size and theme."""
    before = tab.viewport_size
    for size, device in {"phone": PHONE, "desk": DESKTOP, "wall": WALL}.items():
        await tab.set_viewport_size(device["viewport"])
        # Nothing tells when the viewer has drawn its tiles anew.
        await tab.wait_for_timeout(500)
        for theme in ("dark", "light"):
            await tab.emulate_media(color_scheme=theme)
            await tab.screenshot(path=directory / f"{name}-{size}-{theme}.png")
    await tab.set_viewport_size(before)
