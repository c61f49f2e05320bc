import { useRef, useState } from "preact/hooks";

import { isCurator, canEdit } from "../api/currentAccount";
import type { Picture } from "../api/types";
import { QueryBoundary } from "../loading/QueryBoundary";
import { useAction } from "../ui/useAction";
import { useTitle } from "../navigation/useTitle";
import { updateQuery } from "../navigation/visits";
import { TagList } from "../pictures/TagList";
import { useTagNames } from "../pictures/useTagNames";
import { getSlotEntries } from "../shell/areas";
import { EmptyState } from "../ui/EmptyState";
import { Switch } from "../ui/Switch";
import { Filters, ActiveFilters, isFiltered } from "./Filters";
import { GroupedHits } from "./GroupedHits";
import { LikenessChoice } from "./LikenessChoice";
import { MarksBar } from "./MarksBar";
import { Passages } from "./Passages";
import { parseSearchRequest, type SearchRequest } from "./searchRequest";
import "./Ranking.css";
import { SammonMap } from "./SammonMap";
import { QueryPreview } from "./QueryPreview";
import { text } from "./text";
import { useSession } from "./useSession";

interface Props {
  visit: string;
  query: URLSearchParams;
  picture?: Picture;
}

export function Ranking({ visit, query, picture }: Props) {
  const searchRequest = parseSearchRequest(query, picture);
  const session = useSession(visit, searchRequest);
  const action = useAction();
  const onMap = query.get("show") === "map";
  const hits = session.data?.hits;
  const { groups } = session;
  const [mapped, setMapped] = useState<SearchRequest>();
  const shown = onMap && hits?.length ? mapped?.picture === searchRequest.picture : Boolean(hits);
  const title = getTitle(searchRequest, useTagNames(searchRequest.like_tags ?? []));
  useTitle(title);

  const modeOptions = (["grid", "map"] as const).map((mode) => ({
    name: text.ways[mode],
    current: onMap === (mode === "map"),
    onPick: () => updateQuery({ show: mode === "map" ? mode : undefined }, { step: true }),
  }));
  return (
    <div class="view ranking">
      <aside class="query-panel" aria-label={text.query}>
        <QueryPreview question={searchRequest} picture={picture} />
        {!searchRequest.text && <LikenessChoice question={searchRequest} />}
        {searchRequest.text && (
          <Passages words={searchRequest.text} documents={searchRequest.documents} />
        )}
        {picture && (
          <Panels key={picture.id} picture={picture} ready={shown || Boolean(session.error)} />
        )}
      </aside>
      <section class="results">
        <header>
          <div>
            <h1>{title}</h1>
            <p class="muted" hidden={hits?.length === 0}>
              {onMap ? text.mapGuide : text.guide}{" "}
              {!onMap && <span class="for-keyboards">{text.shift}</span>}
            </p>
          </div>
          <div class="row">
            <Filters query={query} />
            <Switch label={text.way} options={modeOptions} />
          </div>
        </header>
        <ActiveFilters query={query} />
        {onMap && !session.error && hits?.length !== 0 ? (
          <SammonMap
            question={searchRequest}
            centre={picture}
            session={session}
            onDrawn={setMapped}
          />
        ) : (
          <QueryBoundary load={session}>
            {() =>
              groups &&
              (groups.matches.length || groups.uncertain.length || groups.kind === "copy") ? (
                <GroupedHits
                  key={session.key}
                  label={title}
                  groups={groups}
                  session={session}
                  busy={action.busy}
                />
              ) : isFiltered(query) ? (
                <EmptyState title={text.noMatch} detail={text.loosen} />
              ) : (
                <EmptyState title={text.empty} detail={text.emptyReason} />
              )
            }
          </QueryBoundary>
        )}
        {Boolean(hits?.length) && (!onMap || session.marked.length > 0) && (
          <MarksBar
            key={session.key}
            session={session}
            action={action}
            picture={searchRequest.picture}
            mayTag={picture && searchRequest.picture ? canEdit(picture) : isCurator()}
          />
        )}
      </section>
    </div>
  );
}

/** The picture's tags and panels. Collapsed on a phone, to keep the results visible. */
function Panels({ picture, ready }: { picture: Picture; ready: boolean }) {
  // Suggestions take the server longer than a search, so they wait for the first results.
  const hasResults = useRef(false);
  hasResults.current ||= ready;
  return (
    <details class="query-details" open={!matchMedia("(width < 46rem)").matches}>
      <summary>{text.about}</summary>
      <div class="query-panels">
        <TagList level="Picture" id={picture.id} editable={canEdit(picture)} />
        {hasResults.current &&
          getSlotEntries("picturePanels").map((Panel, index) => (
            <Panel key={index} picture={picture} />
          ))}
      </div>
    </details>
  );
}

function getTitle({ text: queryText, upload, box }: SearchRequest, tagNames: string[]): string {
  if (queryText) return text.titles.words(queryText);
  if (tagNames.length) return text.titles.tags(tagNames);
  return text.titles[upload ? "upload" : box ? "detail" : "picture"];
}
