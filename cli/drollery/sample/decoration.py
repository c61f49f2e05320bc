"""Draws Lombardic initials, line fillers and ivy sprays."""

import math
from random import Random

from drollery.sample.paint import (
    BLUE,
    CRIMSON,
    GOLD,
    INK,
    RED,
    WHITE,
    build_rectangle,
    draw_disc,
    draw_line,
    draw_shape,
    put,
)

# Paths in a 100 x 100 square. An inner contour has the opposite winding, which makes it a hole.
_CAPITALS = {
    "a": "M16 10H84Q76 14 76 24V78Q76 86 88 90H50Q60 86 60 78V54H36C36 72 32 88 8 91Q22 80 20 58"
    "C18 36 32 24 42 17Q26 16 16 22ZM60 18C44 20 37 34 36 48H60Z",
    "c": "M88 12V88H84L82 78C62 100 10 94 10 50C10 6 62 0 82 22L84 12Z"
    "M82 30C66 6 32 12 32 50C32 88 66 94 82 70Z",
    "d": "M10 8C50 8 90 18 90 56C90 102 12 102 12 58C12 40 24 28 42 23Q22 20 10 8Z"
    "M52 27C26 32 26 85 51 85C76 85 76 32 52 27Z",
    "e": "M88 12V88H84L82 78C62 100 10 94 10 50C10 6 62 0 82 22L84 12Z"
    "M82 30C66 6 33 12 32 46H82ZM32 53C33 88 66 94 82 70V53Z",
    "o": "M50 9C103 9 103 91 50 91C-3 91 -3 9 50 9ZM50 15C24 15 24 85 50 85C76 85 76 15 50 15Z",
    "p": "M10 9H39V18C60 0 90 12 90 39C90 66 60 76 39 63V80Q39 88 52 92H10Q21 88 21 80V22Q21 13"
    " 10 9ZM39 25V56C54 70 71 60 71 39C71 16 54 10 39 25Z",
    "r": "M8 10H37V17C66 -2 102 30 64 50C82 58 76 82 94 87C60 100 64 58 46 55H37V78Q37 86 47 90H8"
    "Q19 86 19 78V22Q19 14 8 10ZM37 24V49C74 52 68 4 37 24Z",
    "t": "M10 8Q50 16 90 8V28Q82 20 58 22C30 36 34 84 60 83Q80 82 85 56H90C90 102 18 104 18 58"
    "Q20 34 46 22Q18 20 10 28Z",
}
_IVY = "M0 0Q-2 -7 4 -11Q9 -9 10 -5Q17 -5 23 0Q17 5 10 5Q9 9 4 11Q-2 7 0 0Z"


def draw_initial(rng: Random, letter: str, side: int) -> str:
    """Draw a gold letter on colour, or a coloured letter on gold."""
    colour, other = rng.sample((BLUE, rng.choice((RED, CRIMSON))), 2)
    body, field = rng.choice(((GOLD, colour), (colour, GOLD)))
    svg = draw_shape(build_rectangle(1, 1, 98, 98), GOLD, 1.6) + draw_shape(
        build_rectangle(5, 5, 90, 90), field, 0.8
    )
    svg += draw_disc(52, 50, 31, other) * (letter in "ceo")
    petal = draw_line("M0 -3C-9 -16 9 -16 0 -3", WHITE, 1.3)
    pips = "".join(draw_disc(x, y, 1.9, WHITE) for x, y in ((38, 38), (30, 40), (40, 30)))
    svg += "".join(put(petal * (letter in "co") + pips, 50, 50, 90 * n) for n in range(4))
    svg += put(draw_shape(_CAPITALS[letter], body, 1.8), 4, 4, scale=0.92)
    return put(svg, 0, 0, scale=side / 100)


def draw_line_filler(rng: Random, width: int) -> str:
    svg = draw_shape(build_rectangle(1, 1, width - 2, 11), rng.choice((BLUE, CRIMSON)), 0.8)
    svg += draw_line("M5 6.5" + "q3 -5 6 0t6 0" * ((width - 10) // 12), WHITE)
    return svg + "".join(
        draw_shape(build_rectangle(x, 1, 10, 11), GOLD, 0.8) for x in (1, width - 11)
    )


def draw_ivy(rng: Random, length: int) -> str:
    """Draw a spray along the x axis, with |y| <= 60."""
    phase = rng.uniform(0, math.tau)
    vine = [(x, 11 * math.sin(x / 34 + phase)) for x in range(20, length - 45, 3)]
    svg = draw_line("M" + "L".join(f"{x} {y:.1f}" for x, y in vine), "#5a3d22", 1.7)
    for n, (x, y) in enumerate(vine[:-4:8]):
        leaf = draw_shape(_IVY, rng.choice((GOLD, GOLD, BLUE, RED)), 0.9) + draw_line(
            "M2 0H15", WHITE, 0.6
        )
        twig = draw_line("M0 0Q14 0 17 -17M10 -4Q4 -10 -2 -22", INK, 0.9) + draw_disc(
            -3, -25, 3.2, GOLD, 0.8
        )
        twig += draw_line("M-3 -28q-4 -4 0 -7t0 -6", INK, 0.6)
        twig += put(leaf, 17, -17, rng.uniform(-85, -50))
        upside_down = n % 2 == 1
        svg += put(twig, x, y, 180 * upside_down, rng.uniform(0.88, 1.1), flip=upside_down)
    return svg + put(draw_shape(_IVY, GOLD), *vine[-1]) + draw_disc(*vine[0], 5, GOLD, 1)
