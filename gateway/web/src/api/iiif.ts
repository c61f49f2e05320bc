import type { Box } from "./types";

export function getThumbnailUrl(image: string, size = 400): string {
  return `${image}/full/!${size},${size}/0/default.jpg`;
}

export function getCropUrl({ image, box }: { image: string; box: Box }, size: number): string {
  return `${image}/${box.x},${box.y},${box.width},${box.height}/!${size},${size}/0/default.jpg`;
}

export function getInfoUrl(image: string): string {
  return `${image}/info.json`;
}
