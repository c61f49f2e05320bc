"""Draws a framed miniature: a patterned background, grass or water, and a motif."""

from random import Random

from drollery.sample import paint
from drollery.sample.motifs import MOTIFS
from drollery.sample.paint import (
    BLUE,
    GOLD,
    RED,
    WHITE,
    build_rectangle,
    draw_disc,
    draw_line,
    draw_shape,
    put,
)

_CURL = "M0 30C16 30 34 28 34 15C34 2 12 2 12 15C12 23 25 23 24 15M30 25q3 6 10 5M8 8q-5 -1 -5 -5"
_STAR = draw_shape("M0 -5L1.3 -1.3L5 0L1.3 1.3L0 5L-1.3 1.3L-5 0L-1.3 -1.3Z", paint.YELLOW, 0)
_LATTICE = "M0 0L40 40M40 0L0 40"
_PIPS = "".join(draw_disc(x, y, 2, WHITE) for x, y in ((20, 0), (0, 20), (40, 20), (20, 40)))

# A background's fill, its repeating tile, and the colours that contrast with it.
_BACKGROUNDS = {
    "stars": (
        "#263f80",
        put(_STAR, 10, 10) + put(_STAR, 30, 30, 45, 0.7),
        (RED, paint.PINK, WHITE),
    ),
    "gold": (GOLD, draw_line(_CURL, "#a87a26"), (BLUE, RED, paint.CRIMSON)),
    "scrolls": (paint.CRIMSON, draw_line(_CURL, "#cf9a52", 1.1), (WHITE, paint.PINK, paint.YELLOW)),
    "sky": ("url(#sky)", "", (RED, paint.CRIMSON, paint.YELLOW)),
    "blue diaper": ("#34549c", draw_line(_LATTICE, "#b9a064") + _PIPS, (RED, WHITE, paint.PINK)),
    "pink diaper": (
        "#cf9088",
        draw_line(_LATTICE, "#ecc9b0") + _PIPS,
        (BLUE, WHITE, paint.CRIMSON),
    ),
}
BACKGROUNDS = tuple(_BACKGROUNDS)
_FRAME = 17


def draw_miniature(
    rng: Random, motif: str, background: str, variant: int, width: int, height: int
) -> str:
    fill, tile, colours = _BACKGROUNDS[background]
    panel = build_rectangle(4, 4, width - 8, height - 8)
    svg = '<pattern id="tile" width="40" height="40" patternUnits="userSpaceOnUse">'
    svg += f"{tile}</pattern>" + draw_shape(panel, fill) + draw_shape(panel, "url(#tile)")
    svg += _draw_water(width, height) if motif == "fish" else _draw_meadow(rng, width, height)
    size = min(width - 3 * _FRAME, height - 2 * _FRAME) / 200 * rng.uniform(0.94, 1)
    subject = put(MOTIFS[motif](rng, variant, rng.sample(colours, 3)), -100, -200)
    x = width / 2 + rng.uniform(-0.15, 0.15) * (width - 2 * _FRAME - 220 * size)
    svg += put(subject, x, height - _FRAME, scale=size, flip=rng.random() < 0.5)
    frame_colour = BLUE if background in ("scrolls", "pink diaper", "gold") else RED
    return svg + _draw_frame(frame_colour, width, height)


def _draw_meadow(rng: Random, width: int, height: int) -> str:
    left, right = (height * rng.uniform(0.74, 0.84) for _ in range(2))
    hill = f"M4 {left}Q{width / 3} {left - 22} {width / 2} {height * 0.79}T{width - 4} {right}"
    svg = paint.draw_shaded(f"{hill}V{height - 4}H4Z", rng.choice((paint.GREEN, "#5c8449")))
    for _ in range(width // 9):
        tuft = draw_line("M0 0q-1 -5 -4 -7M0 0v-9M0 0q1 -5 4 -7", "#a9bd74")
        tuft += draw_disc(0, -10, 2, rng.choice((WHITE, paint.YELLOW, RED))) * (rng.random() < 0.3)
        svg += put(tuft, rng.uniform(20, width - 20), rng.uniform(height * 0.87, height - 14))
    if width > 1.7 * height:
        for x, size in ((0.22, 1.05), (0.12, 1.45), (0.79, 1), (0.88, 1.5)):
            svg += put(_draw_tree(rng), width * x, height * 0.88, scale=size * height / 300)
    return svg


def _draw_tree(rng: Random) -> str:
    svg = paint.draw_shaded("M-9 0Q0 -30 -3 -80h6Q3 -30 9 0Z", "#8a6238")
    svg += draw_disc(0, -104, 30, "#27503a", 1)
    leaf = draw_shape("M0 0q-8 -8 0 -17q8 9 0 17Z", paint.OLIVE, 0.6)
    for radius, count in ((19, 14), (9, 8), (0, 4)):
        for n in range(count):
            svg += put(put(leaf, 0, -radius), 0, -104, 360 * n / count + rng.uniform(-6, 6), 0.9)
    return svg


def _draw_water(width: int, height: int) -> str:
    svg, crests = "", width // 56
    step = (width - 8) / crests
    for n, y in enumerate(range(int(height * 0.36), height - 20, 17)):
        wave = f"q{step / 4} -9 {step / 2} 0t{step / 2} 0" * crests
        svg += draw_shape(f"M4 {y}{wave}V{height - 4}H4Z", ("#4f8d94", "#3d7683")[n % 2], 0.6)
        svg += draw_line(f"M4 {y + 4}{wave}", "#a5cbc4")
    return svg


def _draw_frame(colour: str, width: int, height: int) -> str:
    def build_border(inset: float) -> str:
        return build_rectangle(inset, inset, width - 2 * inset, height - 2 * inset)

    svg = paint.draw_stem(build_border(9.5), GOLD, 15) + paint.draw_stem(
        build_border(10), colour, 6
    )
    svg += f'<g stroke-dasharray=".1 7">{draw_line(build_border(10), WHITE, 2.2)}</g>'
    corner = draw_shape(build_rectangle(-9.5, -9.5, 19, 19), GOLD)
    corner += "".join(put(draw_disc(3.8, 0, 3, colour, 0.5), 0, 0, 90 * n) for n in range(4))
    corner += draw_disc(0, 0, 1.8, WHITE)
    return svg + "".join(put(corner, x, y) for x in (10, width - 10) for y in (10, height - 10))
