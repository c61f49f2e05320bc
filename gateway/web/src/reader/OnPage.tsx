import { createPortal, type ComponentChildren } from "preact";

import type { DeepZoom } from "./deepZoom";

/** Renders its children over the scan. `getBoxStyle` positions a child on a box. */
export function OnPage({ zoom, children }: { zoom: DeepZoom; children: ComponentChildren }) {
  return createPortal(<>{children}</>, zoom.overlay);
}
