import { useEffect, useRef } from "preact/hooks";

import type { DeepZoom } from "./deepZoom";

const MIN_SWIPE_PIXELS = 60;

/** Reports a one-finger swipe on a fully visible page: -1 for left, 1 for right. */
export function useSwipe(zoom: DeepZoom | undefined, onSwipe: (direction: number) => void): void {
  const latest = useRef(onSwipe);
  latest.current = onSwipe;

  useEffect(() => {
    if (!zoom) return;
    let start: PointerEvent | undefined;
    const abortController = new AbortController();
    const options = { signal: abortController.signal, capture: true };

    function press(event: PointerEvent) {
      // A second finger makes it a pinch, and one on the editor's handles draws or drags.
      const sweeps = event.isPrimary && !(event.target as Element).closest(".handles");
      start = sweeps && event.pointerType !== "mouse" ? event : undefined;
    }

    function release({ clientX, clientY }: PointerEvent) {
      if (!start || !zoom?.isWhole()) return;
      const [across, down] = [clientX - start.clientX, clientY - start.clientY];
      start = undefined;
      if (Math.abs(across) > Math.max(MIN_SWIPE_PIXELS, 2 * Math.abs(down))) {
        latest.current(Math.sign(across));
      }
    }

    zoom.viewer.element.addEventListener("pointerdown", press, options);
    zoom.viewer.element.addEventListener("pointerup", release, options);
    return () => abortController.abort();
  }, [zoom]);
}
