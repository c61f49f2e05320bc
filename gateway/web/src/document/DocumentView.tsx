import { useEffect } from "preact/hooks";

import { canEdit } from "../api/currentAccount";
import type { Document } from "../api/types";
import { QueryBoundary } from "../loading/QueryBoundary";
import { urls } from "../navigation/urls";
import { useTitle } from "../navigation/useTitle";
import type { ViewProps } from "../shell/area";
import { EmptyState } from "../ui/EmptyState";
import { Switch } from "../ui/Switch";
import { DropTarget } from "../uploads/DropTarget";
import { isSending, enqueueFiles, uploads } from "../uploads/queue";
import { About } from "./About";
import { Actions } from "./Actions";
import { PageArranger } from "./PageArranger";
import { formatByline } from "./details";
import { DocumentStatus } from "./DocumentStatus";
import "./DocumentView.css";
import { Gallery } from "./Gallery";
import { PageGrid } from "./PageGrid";
import { RemovedPages } from "./RemovedPages";
import { Reports } from "./Reports";
import { text } from "./text";
import { useContents, type Contents } from "./useContents";

const TABS = ["pages", "pictures", "about"] as const;

export default function DocumentView({ document: id, query }: ViewProps<"document">) {
  const contents = useContents(id);
  const batch = uploads.value[id];
  const sending = isSending(batch);
  useTitle(contents.data?.document.title);
  // The poll interval depends on `sending`, and the last uploaded file should appear at once.
  useEffect(() => {
    if (batch) contents.refetch();
  }, [sending]);

  function body({ document, pages }: Contents) {
    const show = query.get("show");
    const readable = pages.filter(({ state }) => state !== "failed");
    if (show === "arrange" && canEdit(document)) {
      return <PageArranger document={id} pages={pages} onChange={contents.refetch} />;
    }
    if (show === "removed" && canEdit(document)) return <RemovedPages document={document} />;

    function tab() {
      if (show === "about") return <About document={document} onChange={contents.refetch} />;
      if (show === "pictures") return <Gallery pages={readable} />;
      if (readable.length || sending) return <PageGrid document={document} pages={readable} />;
      return (
        <EmptyState title={text.empty} detail={canEdit(document) ? text.firstStep : undefined} />
      );
    }

    const tabs = TABS.map((name) => ({
      name: text.tabs[name],
      address: urls.document(id, { show: name === "pages" ? undefined : name }),
      current: name === (TABS.find((known) => known === show) ?? "pages"),
    }));
    return (
      <>
        <div class="document-tabs">
          <Switch label={text.show} options={tabs} />
        </div>
        {tab()}
      </>
    );
  }

  return (
    <QueryBoundary load={contents}>
      {({ document, pages }) => (
        <div class="view">
          <header class="view-head document-head">
            <Heading document={document} />
            <Actions document={document} onChange={contents.refetch} />
          </header>
          {canEdit(document) && (
            <>
              <Reports document={id} pages={pages} onChange={contents.refetch} />
              <DropTarget label={text.drop} onDrop={({ files }) => enqueueFiles(id, files)} />
            </>
          )}
          {body({ document, pages })}
        </div>
      )}
    </QueryBoundary>
  );
}

function Heading({ document }: { document: Document }) {
  return (
    <div>
      <h1 dir="auto">{document.title}</h1>
      <p class="byline">{formatByline(document.details)}</p>
      <DocumentStatus document={document} />
    </div>
  );
}
