import { call } from "../api/call";
import type { Document } from "../api/types";
import { useApiQuery } from "../api/useApiQuery";
import { urls } from "../navigation/urls";
import { updateQuery, mergeQuery } from "../navigation/visits";
import { Switch } from "../ui/Switch";
import { Excerpt } from "./Excerpt";
import { parseLocations } from "./phrases";
import { text } from "./text";
import { TOLERANCE, parseTolerance } from "./useHits";

/** The query phrase, the search scope and the tolerance. */
export function SearchOptions({ document, query }: { document: Document; query: URLSearchParams }) {
  const locations = parseLocations(query.get("phrase"));
  const id = locations[0]?.page ?? "";
  const source = useApiQuery({
    queryKey: ["page", id],
    queryFn: () => call("GetPage", { page: id }),
  }).data;
  const tolerance = parseTolerance(query);
  const scopes = [
    {
      name: text.thisBook,
      current: query.has("in"),
      onPick: () => updateQuery({ in: document.id }),
    },
    {
      name: text.allBooks,
      current: !query.has("in"),
      onPick: () => updateQuery({ in: undefined }),
    },
  ];
  return (
    <div class="search-options">
      <a
        class="query-phrase"
        href={urls.page(id, mergeQuery({ hit: undefined }))}
        title={text.goToQuery}
      >
        <span class="visually-hidden">{text.goToQuery}</span>
        {source &&
          locations.map(({ box }, index) => <Excerpt key={index} image={source.image} box={box} />)}
      </a>
      <Switch label={text.where} options={scopes} />
      <label class="tolerance">
        <small class="muted">{text.strict}</small>
        <input
          type="range"
          aria-label={text.tolerance}
          title={text.tolerance}
          min={0}
          max={TOLERANCE.most}
          value={tolerance}
          onInput={({ currentTarget }) => updateQuery({ tolerance: currentTarget.value })}
        />
        <small class="muted">{text.loose}</small>
      </label>
    </div>
  );
}
