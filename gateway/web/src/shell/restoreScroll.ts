const TIMEOUT_MS = 1000;

/** Scrolls the window, and again as a view that is still laying itself out grows. */
export function restoreScroll(top: number): () => void {
  const resizeObserver = new ResizeObserver(() => {
    scrollTo(0, top);
    if (scrollY >= top - 1) resizeObserver.disconnect();
  });
  resizeObserver.observe(document.body);
  setTimeout(() => resizeObserver.disconnect(), TIMEOUT_MS);
  return () => resizeObserver.disconnect();
}
