import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

/** How many windows of rows are kept ready, above and below. */
const OVERSCAN_SCREENS = 1;

/** The layout that its style sheet gives a grid, and which rows lie near the window. */
export function useRows(grid: RefObject<HTMLElement | null>) {
  const [rows, setRows] = useState({ columns: 1, height: 0, first: 0, last: 0, perScreen: 1 });

  useLayoutEffect(() => {
    const element = grid.current;
    if (!element) return;

    const measure = () => {
      const style = getComputedStyle(element);
      const tracks = style.gridTemplateColumns.split(" ").map(parseFloat);
      if (!tracks[0]) return;
      const ratio = parseFloat(style.getPropertyValue("--ratio"));
      const height = tracks[0] * ratio + parseFloat(style.rowGap);
      const { top } = element.getBoundingClientRect();
      const next = {
        columns: tracks.length,
        height,
        first: Math.max(0, Math.floor((-top - OVERSCAN_SCREENS * innerHeight) / height)),
        last: Math.max(0, Math.ceil((-top + (1 + OVERSCAN_SCREENS) * innerHeight) / height)),
        perScreen: Math.max(1, Math.floor(innerHeight / height)),
      };
      setRows((last) => (JSON.stringify(last) === JSON.stringify(next) ? last : next));
    };

    measure();
    // A frame later, because measuring changes the height that is being observed.
    const resizeObserver = new ResizeObserver(() => requestAnimationFrame(measure));
    resizeObserver.observe(element);
    addEventListener("scroll", measure, { capture: true, passive: true });
    return () => {
      resizeObserver.disconnect();
      removeEventListener("scroll", measure, { capture: true });
    };
  }, []);

  return rows;
}
