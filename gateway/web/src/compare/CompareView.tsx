import { useState } from "preact/hooks";

import { call } from "../api/call";
import { getCropUrl } from "../api/iiif";
import { toApiError } from "../api/errors";
import type { Box, Picture, Schemas } from "../api/types";
import { formatByline } from "../document/details";
import { QueryBoundary } from "../loading/QueryBoundary";
import { useApiQuery } from "../api/useApiQuery";
import { useTitle } from "../navigation/useTitle";
import { updateQuery } from "../navigation/visits";
import { getPictureName, Source } from "../pictures/PictureCard";
import { getBoxStyle } from "../pictures/boxStyle";
import type { ViewProps } from "../shell/area";
import { Switch } from "../ui/Switch";
import "./CompareView.css";
import { text } from "./text";

type Match = Schemas["Match"];

const MODES = ["beside", "over", "differences"] as const;
const SIZE = 1600;

export default function CompareView({ first, second, query }: ViewProps<"first" | "second">) {
  useTitle(text.title);
  const get = (picture: string) => call("GetPicture", { picture });
  const pair = useApiQuery({
    queryKey: ["pair", first, second],
    queryFn: () => Promise.all([get(first), get(second)]),
  });
  return (
    <QueryBoundary load={pair}>
      {([a, b]) => <Compare first={a} second={b} query={query} />}
    </QueryBoundary>
  );
}

interface Pair {
  first: Picture;
  second: Picture;
}

function Compare({ first, second, query }: Pair & { query: URLSearchParams }) {
  const load = useApiQuery({
    queryKey: ["match", first.id, second.id],
    queryFn: () => findMatch(first, second),
    refetchOnWindowFocus: false,
  });
  const match = load.data?.match;
  const mode = MODES.find((name) => name === query.get("show")) ?? "beside";
  const asFound = mode !== "beside" && Boolean(match?.mirrored);
  const mirrored = query.has("mirror") ? query.get("mirror") === "true" : asFound;
  const options = MODES.map((name) => ({
    name: text.ways[name],
    current: name === mode,
    onPick: () => updateQuery({ show: name === "beside" ? undefined : name, mirror: undefined }),
  }));

  const noMatch = load.data?.searched ? text.noCopy : text.notSearched;
  const judgement = match ? (match.mirrored ? text.mirroredCopy : text.copy) : noMatch;
  return (
    <div class="view compare" data-mirrored={mirrored}>
      <header class="view-head">
        <div>
          <h1>{text.title}</h1>
          <p class="muted" role="status">
            {load.error?.message ?? (load.data === undefined ? text.aligning : judgement)}
          </p>
        </div>
        <div class="row">
          <button
            class="button"
            aria-pressed={mirrored}
            onClick={() => updateQuery({ mirror: !mirrored })}
          >
            {text.mirror}
          </button>
          <Switch label={text.way} options={options} />
        </div>
      </header>
      {mode === "beside" ? (
        <div class="compared">
          <Whole picture={first} shared={match?.query_box} />
          <Whole picture={second} shared={match?.box} />
        </div>
      ) : (
        <Overlaid first={first} second={second} match={match} differences={mode !== "over"} />
      )}
      <div class="compared">
        {[first, second].map((picture, index) => (
          <div key={index}>
            <Source picture={picture} />
            <small class="muted">{formatByline(picture.details)}</small>
          </div>
        ))}
      </div>
    </div>
  );
}

function Whole({ picture, shared }: { picture: Picture; shared?: Box }) {
  return (
    <div class="compare-frame">
      <div style={{ "--aspect-ratio": picture.box.width / picture.box.height }}>
        <img src={getCropUrl(picture, SIZE)} alt={getPictureName(picture)} />
        {shared && <div class="shared-part" style={getBoxStyle(shared, picture.box)} />}
      </div>
    </div>
  );
}

/** The parts that two pictures share, stretched over each other. */
function Overlaid(props: Pair & { match?: Match; differences: boolean }) {
  const { first, second, match, differences } = props;
  const [share, setShare] = useState(50);
  const [below, above] = [match?.query_box ?? first.box, match?.box ?? second.box];
  return (
    <>
      <div class="compare-frame overlaid" data-differences={differences}>
        <div style={{ "--aspect-ratio": below.width / below.height }}>
          <img src={getCropUrl({ ...first, box: below }, SIZE)} alt={getPictureName(first)} />
          <img
            src={getCropUrl({ ...second, box: above }, SIZE)}
            alt={getPictureName(second)}
            style={{ opacity: differences ? 1 : share / 100 }}
          />
        </div>
      </div>
      <div class="blend">
        {differences ? (
          <small class="muted">{text.differencesMean}</small>
        ) : (
          <input
            type="range"
            aria-label={text.blend}
            value={share}
            onInput={({ currentTarget }) => setShare(currentTarget.valueAsNumber)}
          />
        )}
      </div>
    </>
  );
}

/** `match` is how the second lines up with the first, if it is a confident copy. */
async function findMatch(
  first: Picture,
  { id, document, kind }: Picture,
): Promise<{ searched: boolean; match?: Match }> {
  // A search leaves out its own query.
  if (id === first.id) return { searched: false };
  try {
    const among = { documents: [document], kinds: [kind], limit: 1000 };
    const { hits } = await call("Search", { picture: first.id, likeness: "copy", ...among });
    const match = hits.find((hit) => hit.picture.id === id && hit.confident)?.match;
    return { searched: true, match };
  } catch (error) {
    // An installation without the networks finds no copies, but can still show two pictures.
    if (toApiError(error).status === 400) return { searched: false };
    throw error;
  }
}
