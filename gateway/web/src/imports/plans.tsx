import type { Request, Schemas } from "../api/types";
import { WritingField } from "../document/details";
import { text as library } from "../library/text";
import { Field, Options } from "../ui/Field";
import { text } from "./text";

export type Plan = Request<"CreateImport">;

export type Column = keyof Schemas["ColumnMapping"];

/**
 * The plan that a query or a form spells out. Each `column` is a field and its heading, as in
 * `title:Titolo`, or `title:` for none.
 */
export function parsePlan(fields: URLSearchParams | FormData): Plan {
  const field = (name: string) => (fields.get(name) as string | null)?.trim() || undefined;
  const columns = (fields.getAll("column") as string[]).map((pair) => pair.split(/:(.*)/s, 2));
  const writing = field("writing") as Plan["writing"];
  return {
    url: field("url"),
    file: field("file"),
    kind: field("kind") as Plan["kind"],
    // `unspecified` would stop the glyph search of a document that is imported again.
    writing: writing === "unspecified" ? undefined : writing,
    metadata_prefix: field("metadata_prefix"),
    set: field("set"),
    document: field("document"),
    overwrite: field("overwrite") === "true",
    on_match_conflict: field("on_match_conflict") as Plan["on_match_conflict"],
    limit: Number(field("limit") ?? 0),
    columns: Object.fromEntries(columns) as Plan["columns"],
  };
}

/** The form fields for an import's options. */
export function PlanFields({ plan }: { plan: Plan }) {
  const { book, pictures } = library.kinds;
  const kinds = { "": text.formatDefault, book: book.name, pictures: pictures.name };
  return (
    <div class="field-pairs">
      <Field label={text.kind}>
        <select name="kind">
          <Options names={kinds} chosen={plan.kind} />
        </select>
      </Field>
      <WritingField chosen={plan.writing} />
      <Field label={text.limit} hint={text.limitHint}>
        <input
          name="limit"
          type="number"
          min={1}
          max={1_000_000}
          defaultValue={String(plan.limit || "")}
        />
      </Field>
    </div>
  );
}
