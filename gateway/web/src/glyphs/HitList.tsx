import { useEffect, useRef } from "preact/hooks";

import { text as reader } from "../reader/text";
import { IconButton } from "../ui/IconButton";
import { LoadMoreButton } from "../ui/LoadMoreButton";
import { Excerpt } from "./Excerpt";
import { text } from "./text";
import type { Hit } from "./useHits";
import type { Judgements } from "./useJudgements";

interface Props {
  hits: Hit[];
  busy: boolean;
  current?: Hit;
  /** Whether each hit names its book. */
  showTitles: boolean;
  judgements: Judgements;
  getUrl: (hit: Hit) => string;
  onMore?: () => void;
}

const ICONS = { right: "check", wrong: "close" } as const;

export function HitList({ hits, busy, current, showTitles, judgements, getUrl, onMore }: Props) {
  const list = useRef<HTMLOListElement>(null);
  useEffect(() => {
    list.current?.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
  }, [current?.id]);

  function renderHit(hit: Hit) {
    const { id, strips, glyphs, document_title: title } = hit;
    const label = strips[0]?.page_label ?? "";
    const name = `${title}, ${reader.title(label)}`;
    return (
      <li key={id} data-judgement={judgements.get(id)}>
        <a href={getUrl(hit)} aria-label={name} title={name} aria-current={hit === current}>
          <span class="excerpts">
            {strips.map(({ page, image, box }, index) => (
              <Excerpt
                key={index}
                image={image}
                box={box}
                lit={glyphs.filter((glyph) => glyph.page === page).map((glyph) => glyph.box)}
              />
            ))}
          </span>
          <small>{label}</small>
          {showTitles && <small class="muted">{title}</small>}
        </a>
        <div>
          {(["right", "wrong"] as const).map((judgement) => (
            <IconButton
              key={judgement}
              icon={ICONS[judgement]}
              label={text.verdicts[judgement]}
              pressed={judgements.get(id) === judgement}
              onClick={() => judgements.toggle(id, judgement)}
            />
          ))}
        </div>
      </li>
    );
  }

  return (
    <>
      <p class="muted" role="status">
        {hits.length ? text.found(hits.length, Boolean(onMore)) : text.nothingFound}
      </p>
      <ol
        ref={list}
        class="phrase-hits"
        aria-label={text.hits}
        aria-busy={busy}
        data-writing={hits[0]?.writing}
      >
        {hits.map(renderHit)}
      </ol>
      <LoadMoreButton onMore={onMore} />
    </>
  );
}
