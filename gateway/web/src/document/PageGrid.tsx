import { getThumbnailUrl } from "../api/iiif";
import { canEdit } from "../api/currentAccount";
import type { Document, Page } from "../api/types";
import { urls } from "../navigation/urls";
import { getBoxStyle } from "../pictures/boxStyle";
import { Grid } from "../ui/Grid";
import { Icon } from "../ui/Icon";
import "./PageGrid.css";
import { text } from "./text";

export function PageGrid({ document, pages }: { document: Document; pages: Page[] }) {
  return (
    <Grid class="page-grid" label={text.tabs.pages} items={pages}>
      {(page) => (
        <a href={urls.page(page.id)} aria-label={text.pageName(page.label, page.pictures.length)}>
          <PageThumbnail page={page} outlined={document.kind === "book"} />
          <p>
            {page.reviewed && canEdit(page) && (
              <span title={text.reviewed}>
                <Icon name="check" />
              </span>
            )}
            {page.state === "pending" && !page.image ? text.pending : page.label}
          </p>
        </a>
      )}
    </Grid>
  );
}

/** A page's thumbnail, aligned with the bottom of its cell. */
export function PageThumbnail({ page, outlined }: { page: Page; outlined?: boolean }) {
  const shape = page.image ? { "--aspect-ratio": page.width / page.height } : {};
  return (
    <span class="page-thumbnail-cell">
      <span class="page-thumbnail" data-state={page.state} style={shape}>
        {page.image && <img src={getThumbnailUrl(page.image)} alt="" loading="lazy" />}
        {outlined &&
          page.pictures.map(({ id, box }) => <span key={id} style={getBoxStyle(box, page)} />)}
      </span>
    </span>
  );
}
