import type { Box } from "../api/types";

/** The style that lays a box over an element that shows its page, or a part of that. */
export function getBoxStyle(box: Box, whole: Pick<Box, "width" | "height"> & Partial<Box>) {
  const { x = 0, y = 0, width, height } = whole;
  return {
    left: `${(100 * (box.x - x)) / width}%`,
    top: `${(100 * (box.y - y)) / height}%`,
    width: `${(100 * box.width) / width}%`,
    height: `${(100 * box.height) / height}%`,
  };
}
