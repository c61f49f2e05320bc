import { useEffect, useState } from "preact/hooks";

import { call, callAllPages } from "../api/call";
import { isCurator, isSignedIn, currentAccount } from "../api/currentAccount";
import type { Document } from "../api/types";
import { formatByline } from "../document/details";
import { getPollIntervalMs } from "../document/DocumentStatus";
import { text as documents } from "../document/text";
import { Export } from "../exports/Export";
import { text as exports } from "../exports/text";
import { AddressForm } from "../imports/AddressForm";
import { RunningImports } from "../imports/RunningImports";
import { IMPORTS, isCatalogue, previewUrl, previewFile } from "../imports/preview";
import { QueryBoundary } from "../loading/QueryBoundary";
import { useAction } from "../ui/useAction";
import { useApiQuery } from "../api/useApiQuery";
import { normalizeText } from "../messages/formats";
import { useTitle } from "../navigation/useTitle";
import { updateQuery, navigate } from "../navigation/visits";
import type { ViewProps } from "../shell/area";
import { EmptyState } from "../ui/EmptyState";
import { Icon } from "../ui/Icon";
import { Menu, MenuItem } from "../ui/Menu";
import type { FileSelection } from "../uploads/fileSelection";
import { DropTarget } from "../uploads/DropTarget";
import "./LibraryView.css";
import { NewDocument } from "./NewDocument";
import { DocumentGrid } from "./DocumentGrid";
import { text } from "./text";

/** The filter field is hidden below this number of documents. */
const MIN_DOCUMENTS_FOR_FILTER = 9;

export default function LibraryView({ query }: ViewProps) {
  useTitle(text.title);
  const library = useApiQuery({
    queryKey: ["documents"],
    queryFn: () => callAllPages("ListDocuments", "documents"),
    getPollInterval: (documents) =>
      getPollIntervalMs(documents) * Math.ceil((documents.length + 1) / 100),
  });
  const [draft, setDraft] = useState<FileSelection>();
  const [exporting, setExporting] = useState(false);
  const { run } = useAction();
  const filterText = query.get("find") ?? "";
  const count = library.data?.length ?? 0;

  useEffect(() => {
    if (!isCurator()) return;
    addEventListener("paste", importPasted);
    return () => removeEventListener("paste", importPasted);
  }, []);

  function handleDrop(dropped: FileSelection) {
    const [file, ...others] = dropped.files;
    if (file && !others.length && isCatalogue(file)) run(() => previewFile(file));
    else setDraft(dropped);
  }

  const create = isCurator() && (
    <button class="button primary" onClick={() => setDraft({ directory: "", files: [] })}>
      <Icon name="plus" />
      {text.newDocument}
    </button>
  );
  const empty = create ? (
    <EmptyState title={text.empty} detail={text.firstStep}>
      <div class="first-step">
        {create}
        <AddressForm />
      </div>
    </EmptyState>
  ) : (
    <EmptyState
      title={text.nothingPublished}
      detail={isSignedIn() ? undefined : text.signInToSee}
    />
  );

  return (
    <div class="view">
      <header class="view-head">
        <h1>{text.title}</h1>
        <div class="row library-tools">
          {(count >= MIN_DOCUMENTS_FOR_FILTER || filterText) && (
            <input
              type="search"
              aria-label={text.filter}
              placeholder={text.filter}
              value={filterText}
              onInput={({ currentTarget }) => updateQuery({ find: currentTarget.value })}
            />
          )}
          {isCurator() && (
            <>
              <a class="button" href={IMPORTS}>
                {text.import}
              </a>
              {count > 0 && create}
              <Menu label={documents.more}>
                <MenuItem
                  icon="download"
                  label={exports.everything}
                  onClick={() => setExporting(true)}
                />
                <MenuItem icon="bin" label={text.deleted} onClick={() => navigate("#/deleted")} />
              </Menu>
            </>
          )}
        </div>
      </header>
      {isCurator() && <RunningImports />}
      <QueryBoundary load={library}>
        {(documents) =>
          count ? <Museums documents={filterDocuments(documents, filterText)} /> : empty
        }
      </QueryBoundary>
      {isCurator() && <DropTarget label={text.drop} onDrop={handleDrop} />}
      {exporting && <Export onClose={() => setExporting(false)} />}
      {draft && <NewDocument draft={draft} onDraft={setDraft} />}
    </div>
  );
}

function importPasted({ target, clipboardData }: ClipboardEvent) {
  const pasted = clipboardData?.getData("text") ?? "";
  const typing = (target as Element).closest("input, textarea, dialog");
  if (!typing && /^\s*https?:\/\/\S+\s*$/.test(pasted)) previewUrl(pasted);
}

/** A grid for each museum, the user's own first. A single museum has no visible heading. */
function Museums({ documents }: { documents: Document[] }) {
  const museums = useApiQuery({ queryKey: ["museums"], queryFn: () => call("ListMuseums") }).data
    ?.museums;
  if (!documents.length) return <EmptyState title={text.noMatch} />;

  const ownMuseumId = currentAccount.value?.museum;
  const groups = [...new Set([ownMuseumId, ...documents.map(({ museum }) => museum)])]
    .map((id) => ({ id, museumDocuments: documents.filter(({ museum }) => museum === id) }))
    .filter(({ museumDocuments }) => museumDocuments.length);
  return groups.map(({ id, museumDocuments }) => {
    const name = museums?.find((museum) => museum.id === id)?.name ?? "";
    const showName = groups.length > 1 || (museums?.length ?? 0) > 1;
    return (
      <section key={id} class="museum">
        <h2 class={showName ? undefined : "visually-hidden"}>{name || text.title}</h2>
        <DocumentGrid label={name || text.title} documents={museumDocuments} />
      </section>
    );
  });
}

function filterDocuments(documents: Document[], filterText: string): Document[] {
  const terms = normalizeText(filterText).split(/\s+/);
  return documents.filter(({ title, details }) => {
    const searchableText = normalizeText(`${title} ${formatByline(details)}`);
    return terms.every((word) => searchableText.includes(word));
  });
}
