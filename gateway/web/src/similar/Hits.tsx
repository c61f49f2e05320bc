import type { Picture, Schemas } from "../api/types";
import { COMPARE } from "../compare/icon";
import { urls } from "../navigation/urls";
import { Crop, getPictureName } from "../pictures/PictureCard";
import { PictureGrid } from "../pictures/PictureGrid";
import { text as pictures } from "../pictures/text";
import { Icon } from "../ui/Icon";
import "./Hits.css";
import { getSimilarUrl } from "./searchRequest";
import { text } from "./text";
import type { MarkedSession } from "./useSession";

interface Props {
  label: string;
  hits: Schemas["Hit"][];
  session: MarkedSession;
  busy: boolean;
}

export function Hits({ label, hits, session, busy }: Props) {
  const query = session.data?.query;
  const mirrored = new Set(
    hits.filter(({ confident, match }) => confident && match?.mirrored).map((h) => h.picture.id),
  );
  const { latestTagging: spread } = session;

  function remark({ id, details: { earliest, latest } }: Picture) {
    if (spread?.pictures.includes(id)) return spread.tags.join(", ");
    if (query?.order === "date") return String(earliest || latest || text.undated);
    return mirrored.has(id) ? text.mirrored : undefined;
  }

  return (
    <PictureGrid class="hits" label={label} busy={busy} pictures={hits.map((hit) => hit.picture)}>
      {(picture) => {
        const { id } = picture;
        const wrong = session.wrong.includes(id);
        const name = getPictureName(picture);
        const description = remark(picture);
        return (
          <>
            <button
              class="mount hit"
              aria-pressed={session.marked.includes(id)}
              data-wrong={wrong}
              title={wrong ? text.wrong : undefined}
              onClick={({ shiftKey }) => (shiftKey ? session.markThrough : session.toggle)(id)}
            >
              <Crop picture={picture} />
              <span class="corner tick">
                <Icon name={wrong ? "close" : "check"} />
              </span>
              {description && <span class="hit-tag">{description}</span>}
            </button>
            <a
              class="corner"
              href={getSimilarUrl(id)}
              aria-label={pictures.findLike(name)}
              title={text.searchFromHere}
            >
              <Icon name="search" />
            </a>
            {query?.picture && (
              <a
                class="corner beside"
                href={urls.compare(query.picture, id)}
                aria-label={`${text.compare}: ${name}`}
                title={text.compare}
              >
                <Icon name={COMPARE} />
              </a>
            )}
          </>
        );
      }}
    </PictureGrid>
  );
}
