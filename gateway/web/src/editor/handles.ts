import {
  createImageAnnotator,
  ShapeType,
  type ImageAnnotation,
  type Rectangle,
} from "@annotorious/annotorious";
import "@annotorious/annotorious/annotorious.css";

import type { Box } from "../api/types";
import type { DeepZoom } from "../reader/deepZoom";
import { isSameBox, type Point, type Size } from "./boxes";

/** Callbacks for pointer gestures on the page. */
export interface Gestures {
  onTap: (point: Point, adding: boolean) => void;
  onDraw: (box: Box) => void;
  onReshape: (box: Box) => void;
}

/** The box being edited, or "drawing" while the pointer draws a new one. */
export type HandleTarget = Box | "drawing" | undefined;

export interface Handles {
  hold: (what: HandleTarget) => void;
  close: () => void;
}

const TAP_PIXELS = 6;

/**
 * Annotorious holds only the box that is being drawn or dragged; the server has the rest. It works
 * on a blank of the page's size in the viewer's overlay, because its OpenSeadragon build needs
 * `eval`, which the gateway's content security policy forbids.
 */
export function openHandles(zoom: DeepZoom, page: Size, gestures: { current: Gestures }): Handles {
  const layer = document.createElement("div");
  const blank = layer.appendChild(new Image(page.width, page.height));
  const annotator = createImageAnnotator(blank, { drawingEnabled: false });
  annotator.on("createAnnotation", (drawn) => gestures.current.onDraw(toBox(drawn)));
  layer.className = "handles";
  const mutationObserver = hideFromKeyboard(layer);
  zoom.overlay.append(layer);

  let handleTarget: HandleTarget;
  let pressed: PointerEvent | undefined;

  function hold(what: HandleTarget) {
    handleTarget = what;
    const shape = typeof what === "object" ? toAnnotation(what) : undefined;
    annotator.cancelSelected();
    annotator.setAnnotations(shape ? [shape] : [], true);
    annotator.setDrawingEnabled(what === "drawing");
    if (shape) annotator.setSelected(shape.id);
    layer.dataset.drawing = String(what === "drawing");
  }

  function release(event: PointerEvent) {
    if (!pressed || handleTarget === "drawing") return;
    const travel = Math.hypot(event.clientX - pressed.clientX, event.clientY - pressed.clientY);
    const [shape] = annotator.getAnnotations();
    pressed = undefined;
    if (handleTarget && shape && !isSameBox(handleTarget, toBox(shape)))
      gestures.current.onReshape(toBox(shape));
    else if (travel < TAP_PIXELS) gestures.current.onTap(zoom.pointAt(event), event.shiftKey);
  }

  /** Keeps the viewer from panning under a drag that is Annotorious's. */
  function grab(event: PointerEvent) {
    event.stopPropagation();
    if (handleTarget === "drawing") layer.querySelector("svg")?.setPointerCapture(event.pointerId);
  }

  function ignoreArrowKeys(event: { preventDefaultAction: boolean }) {
    event.preventDefaultAction ||= typeof handleTarget === "object";
  }

  const abortController = new AbortController();
  const options = { signal: abortController.signal, capture: true };
  zoom.viewer.element.addEventListener("pointerdown", (event) => (pressed = event), options);
  zoom.viewer.element.addEventListener("pointerup", release, options);
  zoom.viewer.addHandler("canvas-key", ignoreArrowKeys);
  layer.addEventListener("pointerdown", grab);
  // Annotorious lets go of a box when a handle is tapped just outside it.
  annotator.on("selectionChanged", () => {
    if (typeof handleTarget === "object" && !annotator.getSelected().length) hold(handleTarget);
  });

  return {
    hold,
    close: () => {
      abortController.abort();
      mutationObserver.disconnect();
      zoom.viewer.removeHandler("canvas-key", ignoreArrowKeys);
      annotator.destroy();
      layer.remove();
    },
  };
}

/** The handles call themselves buttons, but have no names and take no keys. The panel does. */
function hideFromKeyboard(layer: HTMLElement): MutationObserver {
  const hide = () =>
    layer.querySelectorAll("[tabindex]").forEach((part) => part.removeAttribute("tabindex"));
  const observer = new MutationObserver(hide);
  layer.ariaHidden = "true";
  hide();
  observer.observe(layer, { childList: true, subtree: true });
  return observer;
}

function toAnnotation({ x, y, width: w, height: h }: Box): ImageAnnotation {
  // A new id each time puts it out of reach of Annotorious's own undo.
  const id = Math.random().toString(36);
  const bounds = { minX: x, minY: y, maxX: x + w, maxY: y + h };
  const selector: Rectangle = { type: ShapeType.RECTANGLE, geometry: { x, y, w, h, bounds } };
  return { id, bodies: [], target: { annotation: id, selector } };
}

function toBox({ target }: ImageAnnotation): Box {
  // Not its `bounds`, which lag one move behind a drag.
  const { x, y, w, h } = (target.selector as Rectangle).geometry;
  return { x: Math.round(x), y: Math.round(y), width: Math.round(w), height: Math.round(h) };
}
