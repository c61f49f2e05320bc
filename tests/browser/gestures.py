"""Touches that last longer than a tap, which is all that Playwright has."""

STEPS = 4


async def drag_fingers(tab, starts, ends):
    """Moves each finger from its start to its end, which are `{"x": …, "y": …}` on the screen."""
    devtools = await tab.context.new_cdp_session(tab)
    for step in range(STEPS + 1):
        points = [
            {axis: start[axis] + (end[axis] - start[axis]) * step / STEPS for axis in "xy"}
            for start, end in zip(starts, ends, strict=True)
        ]
        touch = {"type": "touchMove" if step else "touchStart", "touchPoints": points}
        await devtools.send("Input.dispatchTouchEvent", touch)
    await devtools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
