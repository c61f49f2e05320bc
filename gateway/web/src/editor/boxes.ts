import type { Box, Picture } from "../api/types";
import { clamp } from "../ui/clamp";

export interface Point {
  x: number;
  y: number;
}

export type Size = Pick<Box, "width" | "height">;

/** A line through a box. `at` is a fraction of its width or height. */
export interface Cut {
  along: "x" | "y";
  at: number;
}

export const ARROWS = {
  ArrowLeft: ["x", -1],
  ArrowRight: ["x", 1],
  ArrowUp: ["y", -1],
  ArrowDown: ["y", 1],
} as const;

const MIN_SIDE = 4;
const SIDE = { x: "width", y: "height" } as const;

export function findSmallestAt(regions: Picture[], { x, y }: Point): Picture | undefined {
  return regions
    .filter(({ box }) => x >= box.x && x <= box.x + box.width)
    .filter(({ box }) => y >= box.y && y <= box.y + box.height)
    .sort((a, b) => a.box.width * a.box.height - b.box.width * b.box.height)[0];
}

export function isSameBox(a: Box, b: Box): boolean {
  return a.x === b.x && a.y === b.y && a.width === b.width && a.height === b.height;
}

export function getBoundingBox(boxes: Box[]): Box {
  const [x, y] = [Math.min(...boxes.map((box) => box.x)), Math.min(...boxes.map((box) => box.y))];
  const right = Math.max(...boxes.map((box) => box.x + box.width));
  const bottom = Math.max(...boxes.map((box) => box.y + box.height));
  return { x, y, width: right - x, height: bottom - y };
}

function moveBox(box: Box, along: Cut["along"], by: number, page: Size): Box {
  const maxOffset = page[SIDE[along]] - box[SIDE[along]];
  return { ...box, [along]: clamp(box[along] + by, 0, maxOffset) };
}

function resizeBox(box: Box, along: Cut["along"], by: number, page: Size): Box {
  const side = SIDE[along];
  return { ...box, [side]: clamp(box[side] + by, MIN_SIDE, page[side] - box[along]) };
}

type Nudge = (box: Box, stride: number, page: Size) => Box;

/** An arrow moves a box, and with Shift resizes it. Each comes with its name for `useKeys`. */
export const NUDGES = Object.entries(ARROWS).flatMap(
  ([arrow, [along, sign]]): [string, Nudge][] => [
    [arrow.toLowerCase(), (box, stride, page) => moveBox(box, along, sign * stride, page)],
    [
      `shift+${arrow.toLowerCase()}`,
      (box, stride, page) => resizeBox(box, along, sign * stride, page),
    ],
  ],
);

/** Across the longer side, in the middle. */
export function getDefaultCut(box: Box): Cut {
  return { along: box.width > box.height ? "x" : "y", at: 0.5 };
}

export function getCutAtPoint(box: Box, { along }: Cut, point: Point): Cut {
  return { along, at: clamp((point[along] - box[along]) / box[SIDE[along]], 0.02, 0.98) };
}

export function splitBox(box: Box, { along, at }: Cut): Box[] {
  const side = SIDE[along];
  const first = Math.round(box[side] * at);
  return [
    { ...box, [side]: first },
    { ...box, [along]: box[along] + first, [side]: box[side] - first },
  ];
}
