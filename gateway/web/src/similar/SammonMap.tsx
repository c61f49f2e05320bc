import type { RefObject } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";

import { call } from "../api/call";
import { getCropUrl } from "../api/iiif";
import type { Box, Picture } from "../api/types";
import type { Size } from "../editor/boxes";
import { QueryBoundary } from "../loading/QueryBoundary";
import { useApiQuery } from "../api/useApiQuery";
import { urls } from "../navigation/urls";
import { getPictureName } from "../pictures/PictureCard";
import { text as pictures } from "../pictures/text";
import { cachePicture } from "../pictures/usePicture";
import { useTagNames } from "../pictures/useTagNames";
import { IMAGE, getPreviewUrl } from "../search/imageSearch";
import { Icon } from "../ui/Icon";
import { getCapacity, layOutTiles, alignPoints, type MapPoint, type Tile } from "./mapLayout";
import { getSimilarUrl, type SearchRequest } from "./searchRequest";
import "./SammonMap.css";
import { text } from "./text";
import type { MarkedSession } from "./useSession";

const MOVE_ANIMATION = { duration: 700, easing: "cubic-bezier(0.3, 0, 0.1, 1)" };

interface Props {
  question: SearchRequest;
  centre?: Picture;
  session: MarkedSession;
  onDrawn: (searchRequest: SearchRequest) => void;
}

/** A Sammon map of the best hits around the query. It stays until the next map has loaded. */
export function SammonMap({ question, centre, session, onDrawn }: Props) {
  const frame = useRef<HTMLDivElement>(null);
  const size = useSize(frame);
  const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
  const ids = size && session.data?.hits.slice(0, getCapacity(size, rem)).map((h) => h.picture.id);
  const latest = useRef<MapPoint[]>([]);

  async function draw(): Promise<Drawn> {
    const { points } = await call("DrawMap", { query: question, pictures: ids });
    const mapPoints = points.map(({ picture: { id }, x, y }) => ({ id, x, y }));
    const middle = { id: question.picture ?? "", x: 0, y: 0 };
    latest.current = alignPoints([middle, ...mapPoints], latest.current);
    const shown = [centre, ...points.map(({ picture }) => picture)];
    return { question, spots: latest.current, shown };
  }

  const load = useApiQuery({
    queryKey: ["map", session.key, ids],
    queryFn: draw,
    enabled: Boolean(ids),
    keepPreviousData: true,
    // A layout is aligned with the one shown before it, so it cannot be reused.
    gcTime: 0,
    refetchOnWindowFocus: false,
  });
  const map = load.data;
  const tiles = useMemo(() => (map && size ? layOutTiles(map.spots, size) : []), [map, size]);
  useMoveAnimation(frame, tiles);
  useEffect(() => map && onDrawn(map.question), [map]);

  return (
    <div ref={frame} class="sammon">
      <QueryBoundary load={load}>
        {({ question, shown }) => (
          <ol aria-label={text.ways.map}>
            {tiles.map((tile, rank) => (
              <li
                key={tile.id}
                style={getStyle(tile)}
                data-marked={session.marked.includes(tile.id)}
              >
                <MapItem picture={shown[rank]} question={rank ? undefined : question} />
              </li>
            ))}
          </ol>
        )}
      </QueryBoundary>
    </div>
  );
}

interface Drawn {
  question: SearchRequest;
  spots: MapPoint[];
  /** The picture of each spot. The query may be none. */
  shown: (Picture | undefined)[];
}

/** A hit links to its own map. The centre, which has `question`, links to its page. */
function MapItem({ picture, question }: { picture?: Picture; question?: SearchRequest }) {
  const tagNames = useTagNames(question?.like_tags ?? []);
  if (!picture) {
    const labels = question?.text ?? tagNames.join(" + ");
    const preview = getPreviewUrl(question?.upload ?? "");
    if (labels) return <p>{labels}</p>;
    return preview ? <img src={preview} alt={text.yours} /> : <Icon name={IMAGE} />;
  }
  const { id, image, page, page_label, document_title } = picture;
  const box = (question?.box as Box | undefined) ?? picture.box;
  const label = question
    ? pictures.source(document_title, page_label)
    : pictures.findLike(getPictureName(picture));
  return (
    <a
      href={question ? urls.page(page, { picture: id }) : getSimilarUrl(id)}
      title={label}
      // With the picture cached the dashboard shows no spinner, so this map stays mounted.
      onClick={() => cachePicture(picture)}
    >
      <img src={getCropUrl({ image, box }, 400)} alt={label} />
    </a>
  );
}

function getStyle({ x, y, side }: Tile) {
  return { translate: `${x - side / 2}px ${y - side / 2}px`, width: `${side}px` };
}

/** A transition would not do: an element that changes its place in the list skips it. */
function useMoveAnimation(frame: RefObject<HTMLElement | null>, tiles: Tile[]) {
  const before = useRef<Tile[]>([]);
  useLayoutEffect(() => {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const items = frame.current?.querySelectorAll("li");
    tiles.forEach((tile, rank) => {
      const previous = before.current.find(({ id }) => id === tile.id);
      const frames = previous
        ? [getStyle(previous), getStyle(tile)]
        : [{ opacity: 0 }, { opacity: 1 }];
      items?.[rank]?.animate(frames, MOVE_ANIMATION);
    });
    before.current = tiles;
  }, [tiles]);
}

function useSize(element: RefObject<HTMLElement | null>) {
  const [size, setSize] = useState<Size>();
  useLayoutEffect(() => {
    const resizeObserver = new ResizeObserver(([entry]) => setSize(entry?.contentRect));
    if (element.current) resizeObserver.observe(element.current);
    return () => resizeObserver.disconnect();
  }, []);
  return size;
}
