import type { Page } from "../api/types";
import { formatNumber } from "../messages/formats";
import { PictureGrid } from "../pictures/PictureGrid";
import { EmptyState } from "../ui/EmptyState";
import { text } from "./text";

/** The pictures cut out of a document's pages, kind by kind. */
export function Gallery({ pages }: { pages: Page[] }) {
  const pictures = pages.flatMap((page) => [...page.pictures, ...page.objects]);
  if (!pictures.length) return <EmptyState title={text.noPictures} />;
  return Object.entries(text.kinds).map(([kind, heading]) => {
    const ofKind = pictures.filter((picture) => picture.kind === kind);
    if (!ofKind.length) return null;
    return (
      <section key={kind} class="gallery-kind">
        <h2>
          {heading} <small class="muted">{formatNumber(ofKind.length)}</small>
        </h2>
        <PictureGrid label={heading} pictures={ofKind} />
      </section>
    );
  });
}
