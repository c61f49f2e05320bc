import type { Schemas } from "../api/types";
import { updateQuery } from "../navigation/visits";
import { Field, Options } from "../ui/Field";
import { Row, Rows } from "../ui/Rows";
import { Section } from "../ui/Section";
import { describeConflict, describeMatch, text } from "./conflictText";
import type { Plan } from "./plans";

interface Props {
  records: Schemas["CatalogueRecord"][];
  plan: Plan;
}

export function getRecordName({ title, file, identifier }: Schemas["CatalogueRecord"]): string {
  return title || file || identifier;
}

/** The records that may describe another object than their document, and what to do with them. */
export function MatchConflicts({ records, plan }: Props) {
  const labels = text.matches;
  const rows = records.flatMap((record, index) =>
    record.match_conflict ? (
      <Row
        key={index}
        name={getRecordName(record)}
        details={[describeMatch(record.match_conflict)]}
      />
    ) : (
      []
    ),
  );
  if (!rows.length) return null;
  return (
    <Section title={labels.title} description={labels.description}>
      <Field label={labels.choice}>
        <select
          onChange={({ currentTarget }) => updateQuery({ on_match_conflict: currentTarget.value })}
        >
          <Options names={labels.resolutions} chosen={plan.on_match_conflict ?? ""} />
        </select>
      </Field>
      <Rows label={labels.title}>{rows}</Rows>
    </Section>
  );
}

/** The records that differ from curators' edits, and whether to replace those. */
export function EditConflicts({ records, plan }: Props) {
  const labels = text.edits;
  const conflicting = records.filter(({ conflicts }) => conflicts.length);
  if (!conflicting.length) return null;
  return (
    <Section
      title={labels.title}
      description={plan.overwrite ? labels.overwriteMeaning : labels.description}
    >
      <label class="row">
        <input
          type="checkbox"
          checked={plan.overwrite}
          onChange={({ currentTarget }) =>
            updateQuery({ overwrite: currentTarget.checked ? "true" : undefined })
          }
        />
        {labels.overwrite}
      </label>
      <Rows label={labels.title}>
        {conflicting.map((record, index) => (
          <Row
            key={index}
            name={getRecordName(record)}
            details={[record.conflicts.map(describeConflict).join(" ")]}
          />
        ))}
      </Rows>
    </Section>
  );
}
