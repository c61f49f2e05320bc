import { useLayoutEffect, useRef } from "preact/hooks";

import type { DeepZoom } from "../reader/deepZoom";
import type { Size } from "./boxes";
import { openHandles, type Gestures, type Handles, type HandleTarget } from "./handles";

export function useHandles(
  zoom: DeepZoom,
  page: Size,
  handleTarget: HandleTarget,
  gestures: Gestures,
) {
  const latest = useRef(gestures);
  const handles = useRef<Handles>(null);
  latest.current = gestures;

  useLayoutEffect(() => {
    handles.current = openHandles(zoom, page, latest);
    return handles.current.close;
  }, [zoom]);

  // Compared by value, so that a poll which returns the same box does not interrupt a drag.
  useLayoutEffect(() => handles.current?.hold(handleTarget), [zoom, JSON.stringify(handleTarget)]);
}
