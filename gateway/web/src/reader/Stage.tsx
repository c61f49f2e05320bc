import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";

import type { Page } from "../api/types";
import { text as sharedText } from "../messages/text";
import { EmptyState } from "../ui/EmptyState";
import { IconButton } from "../ui/IconButton";
import { Spinner } from "../ui/Spinner";
import { useKeys } from "../ui/useKeys";
import { createDeepZoom, type DeepZoom } from "./deepZoom";
import "./Stage.css";
import { text } from "./text";

interface Props {
  page: Page;
  zoom: DeepZoom | undefined;
  onZoom: (zoom: DeepZoom) => void;
}

const ZOOM_STEP = 1.6;

/** The scan, in one viewer that outlasts the turning of pages. */
export function Stage({ page, zoom, onZoom }: Props) {
  const element = useRef<HTMLDivElement>(null);
  const [state, setState] = useState<"opening" | "open" | "failed">("opening");

  useLayoutEffect(() => {
    if (!element.current) return;
    const deepZoom = createDeepZoom(element.current);
    deepZoom.viewer.canvas.setAttribute("role", "group");
    deepZoom.viewer.addHandler("open", () => setState("open"));
    deepZoom.viewer.addHandler("open-failed", () => setState("failed"));
    onZoom(deepZoom);
    // Later, because a mode that is closing still uses it.
    return () => void setTimeout(() => deepZoom.viewer.destroy(), 100);
  }, []);

  useLayoutEffect(open, [zoom, page.image]);
  useEffect(() => zoom?.viewer.canvas.setAttribute("aria-label", text.viewer), [zoom, text.viewer]);

  function open() {
    setState("opening");
    if (page.image) zoom?.open(page.image);
    else zoom?.viewer.close();
  }

  const zoomIn = () => zoom?.zoomBy(ZOOM_STEP);
  const zoomOut = () => zoom?.zoomBy(1 / ZOOM_STEP);
  useKeys({ "+": zoomIn, "=": zoomIn, "-": zoomOut, "0": zoom?.fit });

  function renderPlaceholder() {
    if (page.state === "failed")
      return <EmptyState title={text.failed} detail={page.error} alert />;
    if (!page.image) return <EmptyState title={text.unread} />;
    if (state === "opening") return <Spinner />;
    return (
      <EmptyState title={sharedText.problems.title} detail={text.noImage} alert>
        <button class="button" onClick={open}>
          {sharedText.retry}
        </button>
      </EmptyState>
    );
  }

  return (
    <div class="stage" aria-busy={state === "opening"}>
      <div ref={element} class="stage-scan" data-open={state === "open"} />
      {state !== "open" && renderPlaceholder()}
      <div class="stage-tools">
        <IconButton icon="plus" label={text.zoomIn} onClick={zoomIn} />
        <IconButton icon="minus" label={text.zoomOut} onClick={zoomOut} />
        <IconButton icon="fit" label={text.fit} onClick={() => zoom?.fit()} />
      </div>
    </div>
  );
}
