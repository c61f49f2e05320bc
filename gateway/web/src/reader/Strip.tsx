import { useLayoutEffect, useRef, useState } from "preact/hooks";

import { getThumbnailUrl } from "../api/iiif";
import "./Strip.css";
import { text } from "./text";
import type { PageNavigation } from "./pageNavigation";

/** How many thumbnails exist on either side of the middle one. */
const OVERSCAN_COUNT = 30;

/** The document's pages in a row, which runs the way the book does. */
export function Strip({ book: { pages, index, forward, getUrl } }: { book: PageNavigation }) {
  const strip = useRef<HTMLElement>(null);
  const [middle, setMiddle] = useState(index);
  const first = Math.max(0, middle - OVERSCAN_COUNT);
  const cellWidth = () => (strip.current?.firstElementChild?.clientWidth ?? 0) / pages.length;

  useLayoutEffect(() => {
    const left = (index + 0.5) * cellWidth() - (strip.current?.clientWidth ?? 0) / 2;
    strip.current?.scrollTo({ left: left * forward });
  }, [index, forward]);

  return (
    <nav
      ref={strip}
      class="strip"
      dir={forward < 0 ? "rtl" : "ltr"}
      aria-label={text.parts.strip}
      onScroll={({ currentTarget: { scrollLeft, clientWidth } }) =>
        setMiddle(Math.round((Math.abs(scrollLeft) + clientWidth / 2) / cellWidth()))
      }
      onWheel={({ currentTarget, deltaY }) => currentTarget.scrollBy(deltaY * forward, 0)}
    >
      <div style={{ "--pages": pages.length, "--first": first }}>
        {pages.slice(first, middle + OVERSCAN_COUNT).map((page) => (
          <a
            key={page.id}
            href={getUrl(page)}
            aria-label={text.title(page.label)}
            aria-current={page === pages[index] && "page"}
            // The arrow keys turn pages, so one stop for Tab is enough.
            tabIndex={page === pages[index] ? 0 : -1}
          >
            <span>
              {page.image && <img src={getThumbnailUrl(page.image, 200)} alt="" loading="lazy" />}
            </span>
            <small>
              <bdi>{page.label}</bdi>
            </small>
          </a>
        ))}
      </div>
    </nav>
  );
}
