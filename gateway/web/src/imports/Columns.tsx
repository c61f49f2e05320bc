import { callAllPages } from "../api/call";
import { currentAccount } from "../api/currentAccount";
import type { Schemas } from "../api/types";
import { text as documents } from "../document/text";
import { useApiQuery } from "../api/useApiQuery";
import { updateQuery } from "../navigation/visits";
import { Field, Options } from "../ui/Field";
import { Section } from "../ui/Section";
import type { Column, Plan } from "./plans";
import { text } from "./text";

/** Which column of a table holds each field. */
export function Columns({ preview, plan }: { preview: Schemas["ImportPreview"]; plan: Plan }) {
  const labels = text.columns;
  const selected = { ...preview.columns, ...plan.columns };
  const names: Record<Column, string> = {
    identifier: labels.identifier,
    title: documents.title,
    ...documents.details,
    summary: documents.summary,
    rights: documents.rights,
    attribution: documents.credit,
    homepage: documents.homepage,
    image: labels.image,
    file: labels.file,
  };

  function choose(column: string, heading: string) {
    const columns = Object.entries({ ...plan.columns, [column]: heading });
    updateQuery({ column: columns.map((pair) => pair.join(":")) });
  }

  return (
    <Section title={labels.title} description={labels.description}>
      <div class="field-pairs columns">
        {Object.entries(names).map(([column, name]) => (
          <Field key={column} label={name}>
            <select
              value={selected[column as Column] ?? ""}
              data-empty={!selected[column as Column]}
              onChange={({ currentTarget }) => choose(column, currentTarget.value)}
            >
              <option value="">{labels.none}</option>
              {preview.headings.filter(Boolean).map((heading, index) => (
                <option key={index} value={heading}>
                  {heading}
                </option>
              ))}
            </select>
          </Field>
        ))}
        {selected.file && <DocumentSelect chosen={plan.document} />}
      </div>
    </Section>
  );
}

/** The document in which the files that a table names are looked for. */
function DocumentSelect({ chosen = "" }: { chosen?: string }) {
  const museum = currentAccount.value?.museum;
  const ownDocuments = useApiQuery({
    queryKey: ["documents", "own"],
    queryFn: () => callAllPages("ListDocuments", "documents", { museum }),
  });
  const sets = (ownDocuments.data ?? []).filter(({ kind }) => kind === "pictures");
  const titles = Object.fromEntries(sets.map(({ id, title }) => [id, title]));
  return (
    <Field label={text.columns.document}>
      <select onChange={({ currentTarget }) => updateQuery({ document: currentTarget.value })}>
        <Options names={{ "": text.columns.anyDocument, ...titles }} chosen={chosen} />
      </select>
    </Field>
  );
}
