import type { Size } from "../editor/boxes";
import { clamp } from "../ui/clamp";

/** Fits a Sammon map to a screen. The query stays at 0, 0 throughout. */

export interface MapPoint {
  id: string;
  x: number;
  y: number;
}

export interface Tile extends MapPoint {
  side: number;
}

/** The fraction of the map that pictures cover, and the minimum area for each in rem². */
const [COVERAGE, MIN_TILE_AREA] = [0.46, 58];
const [MIN_COUNT, MAX_COUNT] = [20, 80];
/** The sides of the query, the best hit and the last one, relative to the usual side. */
const [CENTRE, NEAREST, FURTHEST] = [1.7, 1.2, 0.8];
const GAP = 0.07;
const NUDGES = 150;

export function getCapacity({ width, height }: Size, rem: number): number {
  const fit = (width * height) / (MIN_TILE_AREA * rem * rem);
  // In tens, so that the map is not drawn anew for every pixel of a resize.
  return clamp(10 * Math.floor(fit / 10), MIN_COUNT, MAX_COUNT);
}

/**
 * A map means the same however it is turned or mirrored. This picks the way that moves the
 * pictures of the map before it least, by orthogonal Procrustes analysis.
 */
export function alignPoints(mapPoints: MapPoint[], before: MapPoint[]): MapPoint[] {
  const earlier = new Map(before.map((mapPoint) => [mapPoint.id, mapPoint]));
  const pairs = mapPoints.flatMap((now) => {
    const previous = earlier.get(now.id);
    return previous ? [{ now, was: previous }] : [];
  });
  const mean = (axis: "x" | "y") => sum(pairs.map(({ was }) => was[axis])) / pairs.length;
  const [left, top] = [mean("x"), mean("y")];

  function fitRotation(flip: number) {
    const moves = pairs.map(
      ({ now, was }) => [now.x, flip * now.y, was.x - left, was.y - top] as const,
    );
    const cos = sum(moves.map(([x, y, u, v]) => x * u + y * v));
    const sin = sum(moves.map(([x, y, u, v]) => x * v - y * u));
    return { flip, angle: Math.atan2(sin, cos), fit: Math.hypot(cos, sin) };
  }

  const [plain, mirrored] = [fitRotation(1), fitRotation(-1)];
  const { flip, angle } = mirrored.fit > plain.fit ? mirrored : plain;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return mapPoints.map(({ id, x, y }) => ({
    id,
    x: x * cos - flip * y * sin,
    y: x * sin + flip * y * cos,
  }));
}

/** Squares in pixels from the middle, nudged apart. `mapPoints` has the query, then the hits in order. */
export function layOutTiles(mapPoints: MapPoint[], { width, height }: Size): Tile[] {
  const baseSide = Math.sqrt((COVERAGE * width * height) / Math.max(mapPoints.length, MIN_COUNT));
  const getExtent = (axis: "x" | "y") =>
    Math.max(...mapPoints.map((mapPoint) => Math.abs(mapPoint[axis]))) || 1;
  const [across, down] = [
    (width - baseSide) / 2 / getExtent("x"),
    (height - baseSide) / 2 / getExtent("y"),
  ];
  const tiles = mapPoints.map(({ id, x, y }, rank) => ({
    id,
    x: x * across,
    y: y * down,
    side: baseSide * (rank ? NEAREST + ((FURTHEST - NEAREST) * rank) / mapPoints.length : CENTRE),
  }));

  for (let nudge = 0; nudge < NUDGES; nudge++) {
    tiles.forEach((tile, rank) => {
      for (const other of tiles.slice(rank + 1))
        separateTiles(tile, other, GAP * baseSide, rank ? 0.5 : 0);
      tile.x = clampMagnitude(tile.x, (width - tile.side) / 2);
      tile.y = clampMagnitude(tile.y, (height - tile.side) / 2);
    });
  }
  return tiles;
}

/** Moves two squares off each other along the line between them. The first takes `share` of that. */
function separateTiles(first: Tile, second: Tile, gap: number, share: number) {
  // Identical pictures lie on one point, which gives no line.
  const [x, y] = [second.x - first.x || 0.1, second.y - first.y || 0.1];
  const push = ((first.side + second.side) / 2 + gap) / Math.max(Math.abs(x), Math.abs(y)) - 1;
  if (push <= 0) return;
  first.x -= x * push * share;
  first.y -= y * push * share;
  second.x += x * push * (1 - share);
  second.y += y * push * (1 - share);
}

function clampMagnitude(value: number, limit: number): number {
  return clamp(value, -limit, limit);
}

function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
