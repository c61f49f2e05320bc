import OpenSeadragon from "openseadragon";

import { getInfoUrl } from "../api/iiif";
import type { Box } from "../api/types";

export interface DeepZoom {
  viewer: OpenSeadragon.Viewer;
  /** Is kept over the whole page, at every zoom. */
  overlay: HTMLElement;
  open: (image: string) => void;
  zoomBy: (factor: number) => void;
  fit: () => void;
  /** Brings a box of the page into view, with some of what is around it. */
  show: (box: Box) => void;
  /** Pans to a box, if it is out of view. */
  reveal: (box: Box) => void;
  /** The pixel of the page that a pointer is on. */
  pointAt: (event: { clientX: number; clientY: number }) => { x: number; y: number };
  /** Whether the whole page is in view. */
  isWhole: () => boolean;
}

const { Point } = OpenSeadragon;

export function createDeepZoom(element: HTMLElement): DeepZoom {
  const viewer = OpenSeadragon({
    element,
    drawer: "canvas",
    showNavigationControl: false,
    animationTime: matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : 0.4,
    clickTimeThreshold: 1000,
    maxZoomPixelRatio: 3,
    visibilityRatio: 0.8,
    viewportMargins: { top: 16, right: 12, bottom: 16, left: 12 },
    gestureSettingsMouse: { clickToZoom: false, dblClickToZoom: true },
  });
  const { viewport } = viewer;
  const overlay = document.createElement("div");
  const isWhole = () => viewport.getZoom() <= viewport.getHomeZoom() * 1.05;

  viewer.addHandler("open", () => {
    viewer.addOverlay(overlay, viewer.world.getItemAt(0).getBounds());
  });

  // The viewer captures the pointer, and only it can tell a tap from the end of a drag.
  viewer.addHandler("canvas-click", ({ quick, originalTarget }) => {
    if (quick && overlay.contains(originalTarget)) {
      originalTarget.closest<HTMLElement>("a, button, [role=option]")?.click();
    }
  });
  overlay.addEventListener(
    "click",
    (event) => {
      const byPointer = event.detail > 0;
      if (!byPointer) return;
      event.preventDefault();
      event.stopPropagation();
    },
    { capture: true },
  );
  // It cancels every click that reaches it.
  overlay.addEventListener("click", (event) => event.stopPropagation());

  viewer.addHandler("canvas-key", (event) => {
    const { key } = event.originalEvent;
    // With the whole page in view there is nowhere to move, so the arrows are left to turn it.
    const moves = key.startsWith("Arrow") && !isWhole();
    event.preventDefaultAction ||= !moves;
  });
  overlay.addEventListener("focusin", () => {
    if (overlay.querySelector(":focus-visible")) viewport.goHome();
  });

  return {
    viewer,
    overlay,
    isWhole,
    open: (image) => viewer.open({ tileSource: getInfoUrl(image) }),
    zoomBy: (factor) => viewport.zoomBy(factor).applyConstraints(),
    fit: () => viewport.goHome(),
    show: ({ x, y, width, height }) => {
      const margin = Math.max(width, height) / 4;
      const around = [x - margin, y - margin, width + 2 * margin, height + 2 * margin] as const;
      const fit = () =>
        viewport.fitBoundsWithConstraints(viewport.imageToViewportRectangle(...around));
      if (viewer.isOpen()) fit();
      else viewer.addOnceHandler("open", fit);
    },
    reveal: ({ x, y, width, height }) => {
      if (!viewer.isOpen()) return;
      const centre = viewport.imageToViewportCoordinates(x + width / 2, y + height / 2);
      if (!viewport.getBounds().containsPoint(centre)) viewport.panTo(centre).applyConstraints();
    },
    pointAt: ({ clientX, clientY }) =>
      viewport.windowToImageCoordinates(new Point(clientX + scrollX, clientY + scrollY)),
  };
}
