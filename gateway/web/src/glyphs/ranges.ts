import type { Box } from "../api/types";
import { ARROWS } from "../editor/boxes";
import { clamp } from "../ui/clamp";

/** The indexes of the first and last selected glyph, in either order. */
export type IndexRange = [from: number, to: number];

/** The maximum number of glyphs in a query. */
const MAX_PHRASE_LENGTH = 50;

export function sliceRange<Item>(items: Item[], run: IndexRange | undefined): Item[] {
  return run ? items.slice(Math.min(...run), Math.max(...run) + 1) : [];
}

export function createRange(from: number, to: number): IndexRange {
  return [from, clamp(to, from - MAX_PHRASE_LENGTH + 1, from + MAX_PHRASE_LENGTH - 1)];
}

/** A tap next to the range extends it, one on its end shrinks it, and any other starts a new one. */
export function toggleRange(run: IndexRange | undefined, index: number): IndexRange | undefined {
  if (!run) return [index, index];
  const [first, last] = [Math.min(...run), Math.max(...run)];
  if (index === last + 1) return createRange(first, index);
  if (index === first - 1) return createRange(last, index);
  if (index === last) return first === last ? undefined : [first, last - 1];
  return index === first ? [first + 1, last] : [index, index];
}

/** The index of the nearest glyph in the direction of `arrow`. */
export function findNeighbour(boxes: Box[], index: number, arrow: keyof typeof ARROWS): number {
  const [along, sign] = ARROWS[arrow];
  const across = along === "x" ? "y" : "x";
  const from = boxes[index];
  if (!from) return 0;
  const [origin, half] = [getCentre(from), (along === "x" ? from.width : from.height) / 2];
  const distances = boxes.map(getCentre).map((to) => {
    const ahead = sign * (to[along] - origin[along]);
    return ahead > half ? ahead + 4 * Math.abs(to[across] - origin[across]) : Infinity;
  });
  const minimum = Math.min(...distances);
  return minimum === Infinity ? index : distances.indexOf(minimum);
}

function getCentre({ x, y, width, height }: Box) {
  return { x: x + width / 2, y: y + height / 2 };
}
