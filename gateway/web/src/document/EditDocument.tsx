import { useId, useState } from "preact/hooks";

import { call } from "../api/call";
import type { Document, Schemas } from "../api/types";
import { formatValue, getFieldLabel, text as sourceText } from "../imports/conflictText";
import { text as library } from "../library/text";
import { selectLanguage, localizeText } from "../messages/formats";
import { text as sharedText } from "../messages/text";
import { Field, Options } from "../ui/Field";
import { FormDialog } from "../ui/FormDialog";
import { DetailsFields, readChangedDetails, WritingField } from "./details";
import "./EditDocument.css";
import { RIGHTS } from "./rights";
import { text } from "./text";

interface Props {
  document: Document;
  onChange: () => void;
  onClose: () => void;
}

export function EditDocument({ document: latest, onChange, onClose }: Props) {
  // `latest` is polled. Comparing the form with it would send a colleague's edits back as changes.
  const [document] = useState(latest);
  const { entry, details, conflicts, progress } = document;
  const licences = useId();
  const canChangeKind =
    document.kind === "pictures" || progress.pending + progress.failed + progress.ready === 0;

  async function save(field: (name: string) => string, fields: FormData) {
    /** Returns undefined if the field is as it was shown. An input drops line breaks. */
    const getChange = (name: string, shown: string) =>
      [shown, shown.replace(/[\r\n]/g, "")].includes(field(name)) ? undefined : field(name).trim();
    const getWordings = (name: "summary" | "attribution") => {
      const typed = getChange(name, localizeText(entry[name]));
      return typed === undefined ? undefined : replaceTranslation(entry[name], typed);
    };
    const changes = {
      summary: getWordings("summary"),
      attribution: getWordings("attribution"),
      rights: getChange("rights", entry.rights),
      homepage: getChange("homepage", entry.homepage),
    };
    const entryFields = Object.entries(changes).flatMap(([name, value]) =>
      value === undefined ? [] : name,
    );
    await call("UpdateDocument", {
      document: document.id,
      title: getChange("title", document.title),
      details: readChangedDetails(field, details),
      writing: getChange("writing", document.writing) as Document["writing"],
      direction: getChange("direction", document.direction) as Document["direction"],
      kind: canChangeKind ? (getChange("kind", document.kind) as Document["kind"]) : undefined,
      entry: entryFields.length ? changes : undefined,
      entry_fields: entryFields,
      accept: fields.getAll("accept") as string[],
    });
    onChange();
  }

  return (
    <FormDialog
      title={text.edit.title}
      shape="wide"
      submit={sharedText.save}
      onSubmit={save}
      onClose={onClose}
    >
      {conflicts.length > 0 && (
        <fieldset class="source-conflicts">
          <legend>{sourceText.form.legend}</legend>
          {conflicts.map(({ field, source_value }) => (
            <label key={field}>
              <input type="checkbox" name="accept" value={field} />
              {sourceText.form.accept(getFieldLabel(field), formatValue(field, source_value))}
            </label>
          ))}
        </fieldset>
      )}
      <Field label={text.title}>
        <input name="title" defaultValue={document.title} maxLength={1000} required />
      </Field>
      <DetailsFields
        details={{
          ...details,
          earliest: details.earliest || undefined,
          latest: details.latest || undefined,
        }}
      />
      <Field label={text.summary}>
        <textarea name="summary" rows={2} defaultValue={localizeText(entry.summary)} />
      </Field>
      <div class="field-pairs">
        <Field label={text.rights} hint={text.edit.rightsHint}>
          <input name="rights" defaultValue={entry.rights} list={licences} />
        </Field>
        <Field label={text.credit} hint={text.edit.creditHint}>
          <input name="attribution" defaultValue={localizeText(entry.attribution)} />
        </Field>
        <Field label={text.homepage}>
          <input name="homepage" type="url" defaultValue={entry.homepage} />
        </Field>
        <WritingField chosen={document.writing} />
        <Field label={text.direction}>
          <select name="direction">
            <Options names={text.directions} chosen={document.direction} />
          </select>
        </Field>
        {canChangeKind && (
          <Field label={sourceText.form.kind} hint={sourceText.form.kindHint}>
            <select name="kind">
              <Options
                names={{ book: library.kinds.book.name, pictures: library.kinds.pictures.name }}
                chosen={document.kind}
              />
            </select>
          </Field>
        )}
      </div>
      <datalist id={licences}>
        <Options names={RIGHTS} />
      </datalist>
    </FormDialog>
  );
}

/** Replaces the wording that the form showed, and keeps those in other languages. */
function replaceTranslation(wordings: Schemas["Wording"][], typed: string): Schemas["Wording"][] {
  const language = selectLanguage(wordings);
  const others = wordings.filter((wording) => wording.language !== language);
  return typed ? [{ language, text: typed }, ...others] : others;
}
