import { getThumbnailUrl } from "../api/iiif";
import type { Document } from "../api/types";
import { DocumentStatus } from "../document/DocumentStatus";
import { urls } from "../navigation/urls";
import { Grid } from "../ui/Grid";
import { Icon } from "../ui/Icon";

export function DocumentGrid({ label, documents }: { label: string; documents: Document[] }) {
  return (
    <Grid class="document-grid" label={label} items={documents}>
      {(document) => (
        <>
          <a href={urls.document(document.id)} title={document.title}>
            <div class="cover">
              {document.cover ? (
                <img src={getThumbnailUrl(document.cover, 600)} alt="" loading="lazy" />
              ) : (
                <Icon name="book" />
              )}
            </div>
            <h3 dir="auto">{document.title}</h3>
          </a>
          <DocumentStatus document={document} />
        </>
      )}
    </Grid>
  );
}
