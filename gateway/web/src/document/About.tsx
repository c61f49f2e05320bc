import { useState } from "preact/hooks";

import { call, getRpcUrl } from "../api/call";
import { canEdit } from "../api/currentAccount";
import type { Document } from "../api/types";
import { useApiQuery } from "../api/useApiQuery";
import { formatDate, localizeText } from "../messages/formats";
import { TagList } from "../pictures/TagList";
import { Icon } from "../ui/Icon";
import { Detail, DetailsList } from "./details";
import { EditDocument } from "./EditDocument";
import { RIGHTS } from "./rights";
import { text } from "./text";

export function About({ document, onChange }: { document: Document; onChange: () => void }) {
  const { id, entry, details, writing, published } = document;
  const [editing, setEditing] = useState(false);
  const manifest = location.origin + getRpcUrl("GetManifest", { document: id });
  return (
    <div class="about">
      <div class="stack">
        {entry.summary.length > 0 && (
          <p class="summary" dir="auto">
            {localizeText(entry.summary)}
          </p>
        )}
        <dl class="details">
          <DetailsList details={details} />
          {entry.lines.map(({ label, value }, index) => (
            <Detail key={index} name={localizeText(label)} value={localizeText(value)} />
          ))}
          <Detail
            name={text.writing}
            value={writing === "unspecified" ? "" : text.writings[writing]}
          />
          <Detail name={text.credit} value={localizeText(entry.attribution)} />
          <Detail name={text.rights} value={entry.rights} linkText={RIGHTS[entry.rights]} />
          <Detail name={text.homepage} value={entry.homepage} />
          <Detail name={text.manifest} value={published ? manifest : ""} />
          <Detail name={text.added} value={formatDate(document.create_time)} />
        </dl>
        {document.external_id && <SourceRecord document={id} />}
        {canEdit(document) && (
          <button class="button" onClick={() => setEditing(true)}>
            <Icon name="pencil" />
            {text.edit.title}
          </button>
        )}
      </div>
      <TagList level="Document" id={id} editable={canEdit(document)} />
      {editing && (
        <EditDocument document={document} onChange={onChange} onClose={() => setEditing(false)} />
      )}
    </div>
  );
}

/** Only a document that came from a catalogue has one. */
function SourceRecord({ document }: { document: string }) {
  const record = useApiQuery({
    queryKey: ["record", document],
    queryFn: () => call("GetSourceRecord", { document }),
  });
  if (!record.data) return null;
  return (
    <a class="link muted" href={getRpcUrl("GetSourceRecord", { document })}>
      {text.sourceRecord}
    </a>
  );
}
