import { callAllPages } from "../api/call";
import type { Document, Page } from "../api/types";
import { QueryBoundary } from "../loading/QueryBoundary";
import { useAction } from "../ui/useAction";
import { useApiQuery } from "../api/useApiQuery";
import { urls } from "../navigation/urls";
import { text as pictures } from "../pictures/text";
import { Row, Rows } from "../ui/Rows";
import { EmptyList, Section } from "../ui/Section";
import { restorePages } from "./pageRemoval";
import { text } from "./text";

/** The pages that were removed from `document`, each with a button that restores it. */
export function RemovedPages({ document: { id } }: { document: Document }) {
  const load = useApiQuery({
    queryKey: ["contents", "removed-pages", id],
    queryFn: () => callAllPages("ListPages", "pages", { document: id, select: "removed" }),
  });
  const { busy, run } = useAction();

  const renderRow = (page: Page) => (
    <Row
      key={page.id}
      name={text.arrange.page(page.label)}
      details={[page.file_name, page.error || pictures.count(page.pictures.length)]}
    >
      <button
        class="button small"
        aria-label={text.removed.restorePage(page.label)}
        aria-disabled={busy}
        onClick={() => run(() => restorePages([page]))}
      >
        {text.removed.restore}
      </button>
    </Row>
  );

  const doneLink = (
    <a class="button small primary" href={urls.document(id)}>
      {text.arrange.done}
    </a>
  );
  return (
    <Section title={text.removed.title} description={text.removed.explanation} action={doneLink}>
      <QueryBoundary load={load}>
        {(pages) =>
          pages.length ? (
            <Rows label={text.removed.title}>{pages.map(renderRow)}</Rows>
          ) : (
            <EmptyList>{text.removed.empty}</EmptyList>
          )
        }
      </QueryBoundary>
    </Section>
  );
}
