import { getCropUrl } from "../api/iiif";
import type { Box } from "../api/types";
import { getBoxStyle } from "../pictures/boxStyle";

const MARGIN = 0.12;

/** A crop of a text line or column, with some glyphs highlighted. */
export function Excerpt({ image, box, lit = [] }: { image: string; box: Box; lit?: Box[] }) {
  const margin = Math.min(Math.round(MARGIN * Math.min(box.width, box.height)), box.x, box.y);
  const shown = {
    x: box.x - margin,
    y: box.y - margin,
    width: box.width + 2 * margin,
    height: box.height + 2 * margin,
  };
  return (
    <span class="excerpt" style={{ "--aspect-ratio": shown.width / shown.height }}>
      <img src={getCropUrl({ image, box: shown }, 900)} alt="" loading="lazy" />
      {lit.map((glyph, index) => (
        <span key={index} class="glyph-hit" style={getBoxStyle(glyph, shown)} />
      ))}
    </span>
  );
}
