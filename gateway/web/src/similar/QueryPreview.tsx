import { useState } from "preact/hooks";

import type { Box, Picture } from "../api/types";
import type { Point } from "../editor/boxes";
import { updateQuery } from "../navigation/visits";
import { Crop, Source } from "../pictures/PictureCard";
import { getBoxStyle } from "../pictures/boxStyle";
import { IMAGE, getPreviewUrl } from "../search/imageSearch";
import { clamp } from "../ui/clamp";
import { Icon } from "../ui/Icon";
import { serializeBox, type SearchRequest } from "./searchRequest";
import "./QueryPreview.css";
import { text } from "./text";

/** A drag that spans less of the picture than this was a tap. */
const MIN_DRAG_FRACTION = 0.06;

/** The picture or the image that is searched with. */
export function QueryPreview({
  question,
  picture,
}: {
  question: SearchRequest;
  picture?: Picture;
}) {
  if (question.upload) return <Upload key={question.upload} upload={question.upload} />;
  if (!picture) return null;
  const detail = question.box as Box | undefined;
  return (
    <div class="query-picture">
      <DetailSelector key={picture.id} picture={picture} detail={detail} />
      <Source picture={picture} />
      {detail ? (
        <button class="link" onClick={() => updateQuery({ detail: undefined }, { step: true })}>
          <small>{text.whole}</small>
        </button>
      ) : (
        <small class="muted">{text.dragForDetail}</small>
      )}
    </div>
  );
}

function Upload({ upload }: { upload: string }) {
  const [preview, setPreview] = useState(getPreviewUrl(upload));
  return (
    <div class="query-picture mount">
      {preview ? (
        // Few browsers can show a TIFF file.
        <img class="crop" src={preview} alt={text.yours} onError={() => setPreview(undefined)} />
      ) : (
        <Icon name={IMAGE} />
      )}
    </div>
  );
}

/** The picture, over which a drag picks a detail to search with. */
function DetailSelector({ picture, detail }: { picture: Picture; detail?: Box }) {
  const whole = picture.box;
  const [drag, setDrag] = useState<{ from: Point; to: Point }>();
  const box = drag ? createBox(drag.from, drag.to) : detail;

  function getPoint(event: PointerEvent): Point {
    const { left, top, width, height } = (event.currentTarget as Element).getBoundingClientRect();
    const within = (share: number) => clamp(share, 0, 1);
    return {
      x: Math.round(whole.x + whole.width * within((event.clientX - left) / width)),
      y: Math.round(whole.y + whole.height * within((event.clientY - top) / height)),
    };
  }

  function finish() {
    setDrag(undefined);
    if (!drag || !box) return;
    if (Math.min(box.width / whole.width, box.height / whole.height) < MIN_DRAG_FRACTION) return;
    updateQuery({ detail: serializeBox(box) }, { step: true });
  }

  return (
    <div class="detail-selector-frame">
      <div
        class="detail-selector"
        style={{ "--aspect-ratio": whole.width / whole.height }}
        onPointerDown={(event) => {
          if (event.button) return;
          event.currentTarget.setPointerCapture(event.pointerId);
          setDrag({ from: getPoint(event), to: getPoint(event) });
        }}
        onPointerMove={(event) => drag && setDrag({ ...drag, to: getPoint(event) })}
        onPointerUp={finish}
        onPointerCancel={() => setDrag(undefined)}
      >
        <Crop picture={picture} size={800} />
        {box && <div class="detail-selector-box" style={getBoxStyle(box, whole)} />}
      </div>
    </div>
  );
}

function createBox(a: Point, b: Point): Box {
  const [x, y] = [Math.min(a.x, b.x), Math.min(a.y, b.y)];
  return { x, y, width: Math.abs(a.x - b.x), height: Math.abs(a.y - b.y) };
}
