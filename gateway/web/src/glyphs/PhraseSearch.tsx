import { useEffect } from "preact/hooks";

import { canEdit } from "../api/currentAccount";
import type { Box, Schemas } from "../api/types";
import { QueryBoundary } from "../loading/QueryBoundary";
import type { ApiQuery } from "../api/useApiQuery";
import { urls } from "../navigation/urls";
import { updateQuery, mergeQuery, navigate } from "../navigation/visits";
import { getBoxStyle } from "../pictures/boxStyle";
import { OnPage } from "../reader/OnPage";
import type { ReaderModeProps } from "../shell/area";
import { IconButton } from "../ui/IconButton";
import { useKeys } from "../ui/useKeys";
import { GlyphLayer } from "./GlyphLayer";
import { HitList } from "./HitList";
import { parseLocations, serializeLocations } from "./phrases";
import { RefineBar } from "./RefineBar";
import { SearchOptions } from "./SearchOptions";
import { text } from "./text";
import { useHits, type Hit } from "./useHits";
import { useJudgements } from "./useJudgements";

const SCISSORS = "M6 4.5a2.5 2.5 0 1 0 .01 0m0 10a2.5 2.5 0 1 0 .01 0M8 8.5 20 18M8 15.5 20 6";

type Props = ReaderModeProps & { cut: ApiQuery<Schemas["PageGlyphs"]> };

/** Selects a phrase and shows its hits. All search parameters are in the URL. */
export function PhraseSearch({ document, page, zoom, query, cut }: Props) {
  const phrase = query.get("phrase");
  const hits = useHits(query, document.progress.pending);
  const judgements = useJudgements(query);
  const matches = hits.data ?? [];
  const current = matches.find(({ id }) => id === query.get("hit"));
  const getBoxesOnPage = (locations: Schemas["GlyphPlace"][]) =>
    locations.filter((entry) => entry.page === page.id).map(({ box }) => box);

  useEffect(() => {
    const [first] = getBoxesOnPage(parseLocations(query.get("hit")));
    if (first) zoom.reveal(first);
  }, [query.get("hit"), page.id]);

  function searchPhrase(boxes: Box[]) {
    const next = serializeLocations(boxes.map((box) => ({ page: page.id, box })));
    const scope = query.has("in") || !phrase ? document.id : undefined;
    const fresh = { right: undefined, wrong: undefined, hit: undefined };
    updateQuery({ ...fresh, phrase: next, in: scope }, { step: !phrase || query.has("hit") });
  }

  const getUrl = ({ id, glyphs }: Hit) => urls.page(glyphs[0]?.page ?? "", mergeQuery({ hit: id }));
  const step = (by: number) => () => {
    const hit = matches[current ? matches.indexOf(current) + by : 0];
    if (hit) navigate(getUrl(hit));
  };
  useKeys({
    j: step(1),
    k: step(-1),
    y: current && (() => judgements.toggle(current.id, "right")),
    x: current && (() => judgements.toggle(current.id, "wrong")),
    r: judgements.refine,
    escape: Boolean(phrase) && (() => searchPhrase([])),
  });

  function getHint({ glyphs }: Schemas["PageGlyphs"]) {
    if (!glyphs.length) return page.state === "pending" ? text.notYetCut : text.noWriting;
    return document.writing === "vertical-rl" ? text.markCharacters : text.markWords;
  }

  return (
    <div class="glyph-panel">
      <OnPage zoom={zoom}>
        {matches.flatMap((hit) =>
          getBoxesOnPage(judgements.get(hit.id) === "wrong" ? [] : hit.glyphs).map((box, entry) => (
            <span
              key={`${hit.id} ${entry}`}
              class="glyph-hit"
              data-current={hit === current}
              style={getBoxStyle(box, page)}
            />
          )),
        )}
      </OnPage>
      <GlyphLayer
        key={page.id}
        page={page}
        zoom={zoom}
        glyphs={cut.data?.glyphs ?? []}
        marked={getBoxesOnPage(parseLocations(phrase))}
        onMark={searchPhrase}
      />
      <div class="side-head">
        <h2>{text.title}</h2>
        <div class="row">
          {canEdit(page) && (
            <IconButton
              icon={SCISSORS}
              label={text.cut.title}
              onClick={() => updateQuery({ cut: true }, { step: true })}
            />
          )}
          {phrase && (
            <IconButton icon="close" label={text.clear} onClick={() => searchPhrase([])} />
          )}
        </div>
      </div>
      {document.progress.pending > 0 && (
        <small class="muted">{text.stillReading(document.progress.pending)}</small>
      )}
      {phrase ? (
        <>
          <SearchOptions document={document} query={query} />
          <QueryBoundary load={hits}>
            {(items) => (
              <HitList
                hits={items}
                busy={hits.busy}
                current={current}
                showTitles={!query.has("in")}
                judgements={judgements}
                getUrl={getUrl}
                onMore={hits.loadMore}
              />
            )}
          </QueryBoundary>
          <RefineBar judgements={judgements} />
        </>
      ) : (
        <QueryBoundary load={cut}>
          {(glyphs) => (
            <>
              <p role="status">{getHint(glyphs)}</p>
              <small class="muted for-keyboards">{text.keys}</small>
            </>
          )}
        </QueryBoundary>
      )}
    </div>
  );
}
