"""Draws the subjects of the miniatures, each in a 200 x 200 square and facing right.

`variant` selects the pose, and `colours` are those that contrast with the background.
"""

from collections.abc import Callable
from random import Random

from drollery.sample import paint
from drollery.sample.paint import (
    GOLD,
    INK,
    WHITE,
    draw_disc,
    draw_line,
    draw_shaded,
    draw_shape,
    draw_stem,
    put,
)

_LEAF = draw_shaded("M0 0C6 -11 20 -10 29 0C20 10 6 11 0 0Z", paint.OLIVE) + draw_line(
    "M0 0H24M7 0l6 -5M7 0l6 5M14 0l5 -4M14 0l5 4", paint.GREEN
)


def draw_stag(rng: Random, variant: int, colours: list[str]) -> str:
    coat = WHITE if variant % 3 == 1 else "#ad6a38" if paint.BLUE in colours else paint.TAWNY
    hind = draw_shape("M-15 -4C-18 12 -8 22 -10 30L-20 43L-17 74h5L-12 47C0 38 15 22 16 4", coat)
    hind += draw_shape("M-17 73l-1 8h10l-4 -8Z", INK)
    fore = draw_shape("M-10 2C-9 16 -4 28 -4 40L-2 70h5L4 41C6 28 11 14 10 0", coat)
    fore += draw_shape("M-2 69l-1 8h10l-4 -8Z", INK)
    tines = "M0 0C-2 -14 -20 -20 -20 -44M-2 -7q10 -2 13 -11M-9 -17q9 -5 9 -16M-17 -29q8 -5 8 -15"
    antler = draw_stem(tines + "M-14 -24q-13 -1 -18 -12", "#ecdcae", 2.6)
    head = put(antler, 6, -12, 14, flip=True) + put(antler, 1, -12, -14)
    head += draw_shape("M-5 -7C-15 -5 -23 -11 -26 -18C-15 -20 -7 -16 -2 -10Z", coat)
    head += draw_shape("M-10 1C-12 -13 2 -18 11 -12L31 -1C35 4 30 8 24 8C14 9 8 13 0 11", coat)
    head += (
        draw_disc(9, -4, 2.9, WHITE, 0.7)
        + draw_disc(9.6, -4, 1.7, INK)
        + draw_disc(31, 1, 2.2, INK)
    )
    pitch, *legs = ((0, -14, 4, 10, -6), (-12, 38, 52, -48, -68), (-3, -18, 12, 8, -36))[
        variant // 2
    ]
    svg = put(hind, 62, 110, legs[0]) + put(fore, 128, 114, legs[2])
    svg += draw_shape("M46 98C38 96 32 90 31 83C40 84 48 88 52 93Z", WHITE)
    svg += draw_shape(
        "M42 106C42 88 62 86 82 90C100 93 116 92 124 82L132 64L152 70C153 90 151 104 143 118"
        "C134 134 112 135 96 131C84 128 76 126 66 128C50 130 42 120 42 106Z",
        coat,
    )
    svg += draw_line("M78 123C92 125 104 131 118 128M148 82q0 14 -4 26", "#f1e0bd", 4)
    svg += put(hind, 58, 110, legs[1]) + put(fore, 132, 114, legs[3])
    for spot in range(14):
        svg += draw_disc(58 + spot * 4.6, 98 + spot % 2 * 8 + rng.uniform(0, 3), 1.5, WHITE)
    svg += put(head, 142, 64, rng.uniform(-10, 8), flip=variant in (1, 4))
    return put(svg, 0, 40, pitch, 0.86) if pitch < -5 else put(svg, -4, 2 - 2 * pitch, pitch)


def draw_bird(rng: Random, variant: int, colours: list[str]) -> str:
    coat, trim = colours[:2]
    quill = "M0 0C14 -8 52 -9 66 0C52 8 14 7 0 0Z"
    plumes = [draw_shaded(quill, fill) + draw_line("M8 0H58", WHITE, 0.7) for fill in (coat, trim)]
    raised = variant % 2 == 1
    start, step = (168, 13) if raised else (149, 4.5)
    wing = "".join(
        put(plume, 0, 0, start + step * feather, size * (0.9 + 0.05 * feather))
        for plume, size in (
            (plumes[1], 1.1),
            (plumes[0], 0.66),
            (draw_shape(quill, paint.YELLOW), 0.36),
        )
        for feather in range(7 if raised else 5)
    )
    svg = draw_stem("M190 196Q186 166 150 170C110 176 60 178 22 164", "#8a6238", 5)
    for x, y, angle in ((24, 165, 170), (60, 173, 130), (150, 170, -60), (176, 174, -65)):
        svg += put(_LEAF, x, y, angle, 0.9)
    svg += draw_stem(
        "M104 134l-5 18l5 20m-7 2l7 -2l9 2M119 132l-3 19l7 20m-7 3l7 -3l9 1", "#d9772f", 2
    )
    svg += "".join(put(plumes[n % 2], 74, 122, 144 + n * 9, 1.08) for n in (0, 3, 1, 2))
    svg += draw_shape(
        "M62 126C80 104 100 88 120 74L126 52L157 58C172 104 144 142 104 138Q80 136 62 126Z", coat
    )
    svg += draw_shape("M156 72C164 106 140 138 104 136C128 124 138 102 140 80Z", "#f3dfae", 0)
    svg += "".join(
        draw_line(f"M{148 - n * n * 0.6} {86 + n * 7}q3 4 6 0", paint.TAWNY) for n in range(7)
    )
    head = "".join(put(plumes[1], -2, -13, angle, 0.36) for angle in (205, 230, 255)) * (
        variant > 2
    )
    head += draw_shape("M13 -8L37 0L14 6Z", "#e39a35") + draw_line("M15 -1L35 0")
    head += draw_shape("M-16.5 6C-22 -22 20 -26 17 2L16 9", coat)
    head += draw_disc(5, -5, 4.2, WHITE, 0.8) + draw_disc(5.6, -5, 2.3, INK)
    svg += put(head, 141, 52, rng.uniform(-12, 4), flip=variant in (2, 4))
    return svg + put(wing, *((116, 100) if raised else (130, 90)))


def draw_fish(rng: Random, variant: int, colours: list[str]) -> str:
    coat, trim = ("#c9b98a" if variant % 3 == 0 else colours[0]), colours[1]
    depth, bend = rng.uniform(36, 52), rng.uniform(-12, 12)
    fin = draw_shaded("M0 -5Q14 -17 34 -17Q26 0 34 17Q14 17 0 5Z", trim)
    fin += draw_line("M2 -3L29 -12M2 -1L27 -4M2 1L27 4M2 3L29 12", WHITE, 0.7)
    body = f"M96 2C70 {-depth} -10 {-depth} -66 {bend - 6}v12C-10 {depth} 70 {depth} 96 2Z"
    svg = put(fin, -60, bend, 180 - bend, 1.3) + put(fin, 24, -depth / 2, 222)
    svg += put(fin, -14, depth / 2.4, 135, 0.7) + put(fin, 36, depth / 2, 120, 0.7)
    svg += draw_shaded(body, coat) + draw_shape(body, "url(#scales)")
    gill = depth * 0.58
    svg += draw_shaded(
        f"M96 2Q82 {-gill * 0.75} 54 {-gill}Q38 0 54 {gill}Q82 {gill * 0.8} 96 2Z", coat
    )
    svg += (
        draw_disc(72, -5, 6, WHITE, 1)
        + draw_disc(73, -5, 3.2, INK)
        + draw_line("M96 2q-8 7 -17 5", INK, 1.3)
    )
    svg += put(fin, 44, 6, 165, 0.62)
    if variant in (1, 4):
        return put(svg, 90, 66, -14, 0.76) + put(svg, 112, 146, 6, 0.76, flip=True)
    return put(svg, 104, 114, rng.uniform(-26, 10), 1)


def draw_rose(rng: Random, variant: int, colours: list[str]) -> str:
    colour = WHITE if variant == 1 else next(c for c in colours if c not in (paint.BLUE, WHITE))
    petal = draw_shaded("M0 0C-34 -18 -20 -42 0 -34C20 -42 34 -18 0 0Z", colour)
    petal += draw_line("M-15 -28Q-9 -34 0 -30Q9 -34 15 -28", WHITE, 1.2)
    bloom = "".join(
        put(part, 0, 0, angle + 72 * n, size)
        for part, angle, size in ((_LEAF, -54, 1.45), (petal, 0, 1), (petal, 36, 0.64))
        for n in range(5)
    )
    bloom += draw_disc(0, 0, 8, GOLD, 1) + "".join(
        put(draw_disc(4, 0, 1, INK), 0, 0, 60 * n) for n in range(6)
    )
    stalks = blooms = ""
    for x, y, size in (
        ((100, 46, 0.95), (42, 104, 0.76), (158, 100, 0.8)),
        ((102, 66, 1.45),),
        ((58, 62, 1.1), (146, 88, 1)),
    )[variant % 3]:
        stalks += draw_stem(f"M100 194C96 150 {x} {y + 70} {x} {y}", paint.GREEN, 3.4)
        for angle in (-160, -20):
            stalks += put(_LEAF, 49 + x / 2, 106.5 + y / 2, angle + (x - 100) * 0.8, 1.15)
        blooms += put(bloom, x, y, rng.uniform(0, 72), size)
    return stalks + put(_LEAF, 99, 182, -165, 1.3) + put(_LEAF, 99, 182, -15, 1.3) + blooms


def draw_castle(rng: Random, variant: int, colours: list[str]) -> str:
    stone = rng.choice(("#e6d9bd", "#ecd0b8", "#c9c8c2"))

    def draw_wall(x: float, top: float, merlons: int) -> str:
        left, width = x - merlons * 6 + 3, merlons * 12 - 6
        path = f"M{left} 190V{top}" + "h6v7h6v-7" * (merlons - 1) + "h6V190Z"
        courses = draw_line(f"M{left} {top + 13}h{width}m0 3h{-width}")
        return draw_shaded(path, stone) + draw_shape(path, "url(#ashlar)") + courses

    def draw_tower(x: float, top: float, merlons: int, roofed: bool) -> str:
        half, peak = merlons * 6 - 4, top - 30 * roofed
        svg = draw_line(f"M{x} {top + 8}V{peak - 17}", INK, 1.3)
        svg += draw_shape(f"M{x} {peak - 17}q7 -3 11 1t12 1q-6 7 -12 5t-11 2Z", colours[1], 0.8)
        roof = draw_shaded(
            f"M{x - half} {top + 8}L{x} {peak - 3}L{x + half} {top + 8}Z", colours[0]
        )
        svg += roof * roofed + draw_wall(x, top, merlons)
        return svg + draw_shape(f"M{x - 3} {top + 38}v-11q3 -7 6 0v11Z", INK)

    spread = rng.uniform(58, 70)
    keeps = (((100, 52, 4),), ((80, 52, 3), (120, 68, 3)), ((100, 54, 5),))[variant % 3]
    svg = "".join(draw_tower(*keep, roofed=True) for keep in keeps) + draw_wall(100, 120, 11)
    svg += "".join(
        draw_tower(100 + x, rng.uniform(80, 96), 3, variant < 4) for x in (-spread, spread)
    )
    svg += draw_shape("M80 190v-26q2 -18 20 -24q18 6 20 24v26Z", WHITE)
    svg += draw_shape("M85 190v-25q2 -14 15 -19q13 5 15 19v25Z", INK)
    return svg + draw_line(
        "M92 153v22M100 148v27M108 153v22M88 160h24M86 169h28", paint.YELLOW, 1.2
    )


MOTIFS: dict[str, Callable[[Random, int, list[str]], str]] = {
    draw.__name__.removeprefix("draw_"): draw
    for draw in (draw_stag, draw_bird, draw_fish, draw_rose, draw_castle)
}
