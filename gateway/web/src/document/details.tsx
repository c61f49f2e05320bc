import type { Schemas } from "../api/types";
import { Field, Options } from "../ui/Field";
import "./details.css";
import { text } from "./text";

type Details = Schemas["Details"];

export const TEXT_DETAILS = ["shelfmark", "place", "maker", "medium"] as const;
export const YEAR_DETAILS = ["earliest", "latest"] as const;

function formatYears({ earliest, latest }: Details): string {
  return [...new Set([earliest, latest])]
    .flatMap((year) => (year ? text.year(year) : []))
    .join("–");
}

/** A document's details on one line. */
export function formatByline(details: Details): string {
  const { shelfmark, maker, place } = details;
  return [shelfmark, maker, place, formatYears(details)].filter(Boolean).join(" · ");
}

/** The rows of a `dl.details`. */
export function DetailsList({ details }: { details: Details }) {
  const values = { ...details, date: formatYears(details) };
  return [...TEXT_DETAILS, "date" as const].map((name) => (
    <Detail key={name} name={text.details[name]} value={values[name]} />
  ));
}

export function Detail({
  name,
  value,
  linkText,
}: {
  name: string;
  value?: string;
  linkText?: string;
}) {
  if (!value) return null;
  return (
    <div>
      <dt>{name}</dt>
      <dd dir="auto">
        {/^https?:\/\/\S+$/.test(value) ? (
          <a class="link" href={value} target="_blank" rel="noreferrer">
            {linkText ?? value}
          </a>
        ) : (
          value
        )}
      </dd>
    </div>
  );
}

export function DetailsFields({ details }: { details: Details }) {
  return (
    <div class="field-pairs">
      {TEXT_DETAILS.map((name) => (
        <Field key={name} label={text.details[name]}>
          <input name={name} defaultValue={details[name]} maxLength={1000} />
        </Field>
      ))}
      {YEAR_DETAILS.map((name) => (
        <Field key={name} label={text.details[name]}>
          <input name={name} type="number" defaultValue={details[name]?.toString()} />
        </Field>
      ))}
    </div>
  );
}

export function WritingField({ chosen }: { chosen?: string }) {
  return (
    <Field label={text.writing} hint={text.writingDescription}>
      <select name="writing">
        <Options names={text.writings} chosen={chosen} />
      </select>
    </Field>
  );
}

/** The fields that differ from `before`. Others are omitted, so they stay inherited. */
export function readChangedDetails(field: (name: string) => string, before: Details): Details {
  const textValues = TEXT_DETAILS.map(
    (name) => [name, field(name).trim(), before[name] ?? ""] as const,
  );
  const years = YEAR_DETAILS.map((name) => [name, Number(field(name)), before[name] ?? 0] as const);
  const changed = [...textValues, ...years].filter(([, now, previous]) => now !== previous);
  return Object.fromEntries(changed.map(([name, now]) => [name, now]));
}
