import { useState } from "preact/hooks";

import { isCurator } from "../api/currentAccount";
import { DetailsFields, TEXT_DETAILS, YEAR_DETAILS } from "../document/details";
import { text as catalogue } from "../document/text";
import { updateQuery } from "../navigation/visits";
import { Selected, SelectedChip } from "../navigator/chips";
import { hasFilters, parseSelection } from "../pictures/selection";
import { text as pictures } from "../pictures/text";
import { Field, Options } from "../ui/Field";
import { FormDialog } from "../ui/FormDialog";
import { Icon } from "../ui/Icon";
import { KINDS, MAX_HIT_COUNT, parseSearchRequest, DEFAULT_HIT_COUNT } from "./searchRequest";
import { text } from "./text";

const FUNNEL = "M4 6h16M7 12h10m-7 6h4";
const FILTER_FIELDS = [...TEXT_DETAILS, ...YEAR_DETAILS, "kinds"] as const;
const FIELDS = [...FILTER_FIELDS, "order", "limit", "method"] as const;

export function isFiltered(query: URLSearchParams): boolean {
  return FILTER_FIELDS.some((name) => query.has(name)) || hasFilters(parseSelection(query));
}

export function Filters({ query }: { query: URLSearchParams }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button class="button" onClick={() => setOpen(true)}>
        <Icon name={FUNNEL} />
        {text.filters}
      </button>
      {open && <FiltersDialog query={query} onClose={() => setOpen(false)} />}
    </>
  );
}

function FiltersDialog({ query, onClose }: { query: URLSearchParams; onClose: () => void }) {
  const select = (name: string, label: string, names: Record<string, string>) => (
    <Field label={label}>
      <select name={name}>
        <Options names={names} chosen={query.get(name) ?? ""} />
      </select>
    </Field>
  );

  function apply(field: (name: string) => string) {
    updateQuery(Object.fromEntries(FIELDS.map((name) => [name, field(name).trim()])), {
      step: true,
    });
    return Promise.resolve();
  }

  const kinds = Object.fromEntries(KINDS.map((kind) => [kind, pictures.kinds[kind]]));
  return (
    <FormDialog title={text.filters} submit={pictures.apply} onSubmit={apply} onClose={onClose}>
      <div class="field-pairs">
        {select("kinds", text.kind, { "": text.defaultKinds, ...kinds })}
        {select("order", text.order, { "": text.byLikeness, date: text.byDate })}
      </div>
      <DetailsFields details={parseSearchRequest(query).details ?? {}} />
      {select("limit", text.limit, {
        "": text.upTo(DEFAULT_HIT_COUNT),
        [MAX_HIT_COUNT]: text.upTo(MAX_HIT_COUNT),
      })}
      {isCurator() && select("method", text.method, { "": text.defaultMethod, ...text.methods })}
    </FormDialog>
  );
}

/** Each filter as a chip that takes it off. */
export function ActiveFilters({ query }: { query: URLSearchParams }) {
  function describeFilter(name: (typeof FIELDS)[number], value: string) {
    const getLabel = (names: Record<string, string>) => names[value] ?? value;
    if (name === "kinds") return getLabel(pictures.kinds);
    if (name === "limit") return text.upTo(Number(value));
    if (name === "method") return getLabel(text.methods);
    return name === "order" ? text.byDate : `${catalogue.details[name]}: ${value}`;
  }

  return (
    <ul class="chips filter-chips" aria-label={text.filters}>
      <Selected selection={parseSelection(query)} />
      {FIELDS.filter((name) => query.has(name)).map((name) => (
        <SelectedChip
          key={name}
          name={describeFilter(name, query.get(name) ?? "")}
          onRemove={() => updateQuery({ [name]: undefined }, { step: true })}
        />
      ))}
    </ul>
  );
}
