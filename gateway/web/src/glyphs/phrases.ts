import type { Schemas } from "../api/types";

export type GlyphLocation = Schemas["GlyphPlace"];

/** Serializes glyph locations for a URL. The result is also the id of a hit. */
export function serializeLocations(glyphs: GlyphLocation[]): string {
  return glyphs
    .map(({ page, box }) => [page, box.x, box.y, box.width, box.height].join("."))
    .join("_");
}

export function parseLocations(phrase: string | null): GlyphLocation[] {
  return [...(phrase ?? "").matchAll(/([^._]+)\.(\d+)\.(\d+)\.(\d+)\.(\d+)/g)].map(
    ([, page = "", ...sides]) => {
      const [x = 0, y = 0, width = 0, height = 0] = sides.map(Number);
      return { page, box: { x, y, width, height } };
    },
  );
}
