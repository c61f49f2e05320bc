import { signal } from "@preact/signals";
import { useRef, useState } from "preact/hooks";

import { call } from "../api/call";
import type { Page } from "../api/types";
import { useContents, type Contents } from "../document/useContents";
import { QueryBoundary } from "../loading/QueryBoundary";
import { setQueryData } from "../api/queryClient";
import { useApiQuery } from "../api/useApiQuery";
import { useTitle } from "../navigation/useTitle";
import { updateQuery, mergeQuery } from "../navigation/visits";
import type { ViewProps } from "../shell/area";
import { getSlotEntries } from "../shell/areas";
import { IconButton } from "../ui/IconButton";
import { useKeys } from "../ui/useKeys";
import type { DeepZoom } from "./deepZoom";
import { OnPage } from "./OnPage";
import { PagePanel } from "./PagePanel";
import { PicturePanel } from "./PicturePanel";
import { ModeSwitch, PageTurner, Breadcrumb } from "./ReaderBar";
import "./ReaderView.css";
import { Regions, getRegions } from "./Regions";
import { Stage } from "./Stage";
import { Strip } from "./Strip";
import { text } from "./text";
import { createPageNavigation } from "./pageNavigation";
import { useSwipe } from "./useSwipe";

const ICONS = {
  outlines: "M4 4h9v9H4zm13 7h3v9h-9v-3",
  strip: "M3.5 5h17v14h-17zm0 9h17M9 14v5m6-5v5",
  panel: "M3.5 5h17v14h-17zM14.5 5v14",
} as const;

const isWideScreen = matchMedia("(width >= 52rem)").matches;
/** The visible panels. The setting persists across documents. */
const shown = signal({ outlines: true, strip: isWideScreen, panel: isWideScreen });

export default function ReaderView({ page: id, query }: ViewProps<"page">) {
  const load = useApiQuery({
    queryKey: ["page", id],
    queryFn: () => call("GetPage", { page: id }),
    getPollInterval: ({ state }) => (state === "pending" ? 1000 : 5000),
    // Keeps the viewer mounted, and the focus in place, while the next page loads.
    keepPreviousData: true,
  });
  // The response to a correction can arrive after the user has turned the page.
  const show = (changed: Page) => setQueryData(["page", changed.id], changed);

  return (
    <QueryBoundary load={load}>
      {(page) => <InDocument id={id} page={page} query={query} onChange={show} />}
    </QueryBoundary>
  );
}

interface Props {
  /** The page that the URL names, which `page` follows once it is loaded. */
  id: string;
  page: Page;
  query: URLSearchParams;
  onChange: (page: Page) => void;
}

function InDocument(props: Props) {
  const contents = useContents(props.page.document);
  // Keeps the previous document mounted while a search leads into another.
  const last = useRef<(Props & Contents) | undefined>(undefined);
  if (contents.data ?? contents.error)
    last.current = contents.data && { ...props, ...contents.data };
  if (!last.current) return <QueryBoundary load={contents}>{() => null}</QueryBoundary>;
  return <Reader {...last.current} />;
}

function Reader({ id, page, document, pages, query, onChange }: Props & Contents) {
  useTitle(`${text.title(page.label)} · ${document.title}`);
  const [zoom, setZoom] = useState<DeepZoom>();
  const modes = getSlotEntries("readerModes").filter((available) => available.isVisible(document));
  const mode = modes.find(({ name }) => name === query.get("mode"));
  const selection = getRegions(page).find((region) => region.id === query.get("picture"));
  const book = createPageNavigation(
    document,
    pages,
    id,
    mode ? mergeQuery({ picture: undefined }) : {},
  );
  const { outlines, strip, panel } = shown.value;

  useSwipe(zoom, (mode) => book.turn(-mode));
  useKeys({
    arrowleft: () => book.turn(-1),
    arrowright: () => book.turn(1),
    pageup: () => book.turn(-book.forward),
    pagedown: () => book.turn(book.forward),
    escape: !mode && selection && (() => updateQuery({ picture: undefined })),
  });

  const toggle = (part: keyof typeof ICONS) => (
    <IconButton
      icon={ICONS[part]}
      label={text.parts[part]}
      pressed={shown.value[part]}
      onClick={() => (shown.value = { ...shown.value, [part]: !shown.value[part] })}
    />
  );

  function side() {
    if (!zoom) return null;
    if (mode) {
      const props = { document, pages, page, zoom, query };
      return page.image && <mode.Component {...props} onChange={onChange} />;
    }
    if (selection)
      return <PicturePanel key={selection.id} page={page} picture={selection} zoom={zoom} />;
    return <PagePanel key={page.id} page={page} />;
  }

  return (
    <div class="reader">
      <header class="reader-bar">
        <Breadcrumb document={document} page={page} />
        <PageTurner book={book} />
        <div class="reader-tools">
          <ModeSwitch modes={modes} mode={mode} />
          <div class="reader-toggles">
            {!mode && toggle("outlines")}
            {toggle("strip")}
            {!mode && toggle("panel")}
          </div>
        </div>
      </header>
      <Stage page={page} zoom={zoom} onZoom={setZoom} />
      {zoom && !mode && outlines && (
        <OnPage zoom={zoom}>
          <Regions page={page} picked={selection} />
        </OnPage>
      )}
      {strip && <Strip book={book} />}
      {(panel || mode || selection) && (
        <aside class="reader-side" aria-label={mode?.label() ?? text.parts.panel} tabIndex={0}>
          {side()}
        </aside>
      )}
    </div>
  );
}
