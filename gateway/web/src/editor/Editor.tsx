import { getBoxStyle } from "../pictures/boxStyle";
import { OnPage } from "../reader/OnPage";
import type { ReaderModeProps } from "../shell/area";
import { Icon } from "../ui/Icon";
import { useKeys, type Keys } from "../ui/useKeys";
import { getCutAtPoint, NUDGES, splitBox, findSmallestAt, type Point } from "./boxes";
import "./Editor.css";
import { History } from "./History";
import { Learning } from "./Learning";
import { RegionList } from "./RegionList";
import { Selection } from "./Selection";
import { Shortcuts } from "./Shortcuts";
import { text } from "./text";
import { KINDS, useEditing, type Editing } from "./useEditing";
import { useHandles } from "./useHandles";
import { ReviewActions } from "./ReviewActions";

/** How many presses of an arrow take a region across the page. */
const STEPS = 300;

export default function Editor(props: ReaderModeProps) {
  return <PageEditor key={props.page.id} {...props} />;
}

function PageEditor({ document, pages, page, zoom, query, onChange }: ReaderModeProps) {
  const editing = useEditing(page, query.get("picture"), onChange);
  const { regions, selected, only, tool } = editing;
  const handleTarget = tool?.name === "draw" ? "drawing" : tool ? undefined : only?.box;

  function tap(point: Point, adding: boolean) {
    const region = findSmallestAt(regions, point);
    if (tool?.name === "split" && only)
      editing.setTool({ ...tool, cut: getCutAtPoint(only.box, tool.cut, point) });
    else if (region && adding) editing.toggle(region.id);
    else editing.select(region ? [region.id] : []);
  }

  useHandles(zoom, page, handleTarget, {
    onTap: tap,
    onDraw: editing.draw,
    onReshape: (box) => only && editing.reshape(only.id, box),
  });
  useKeys(getShortcuts(editing, page));

  const shapes = regions.flatMap((region) => {
    if (region === only && tool?.name === "split") {
      return splitBox(region.box, tool.cut).map((box) => ({ ...region, box }));
    }
    return region === only && !tool ? [] : [region];
  });

  return (
    <div class="editor" aria-busy={editing.busy}>
      <OnPage zoom={zoom}>
        {shapes.map(({ id, kind, box, confirmed }, index) => (
          <span
            key={index}
            class="outline"
            data-kind={kind}
            data-proposed={!confirmed}
            data-highlighted={selected.some((region) => region.id === id)}
            style={getBoxStyle(box, page)}
          />
        ))}
      </OnPage>
      <div class="editor-tools">
        <button
          class="button"
          aria-pressed={tool?.name === "draw" && !tool.parent}
          aria-keyshortcuts="D"
          onClick={editing.beginDrawing}
        >
          <Icon name="plus" />
          {text.draw}
        </button>
        <button class="button" aria-keyshortcuts="Control+Z" onClick={editing.undo}>
          <Icon name="undo" />
          {text.undo}
        </button>
        <History page={page} onChange={onChange} />
        <Shortcuts />
      </div>
      <Selection editing={editing} />
      <RegionList page={page} editing={editing} />
      {document.kind === "book" && <Learning document={document} pages={pages} />}
      <ReviewActions page={page} editing={editing} />
    </div>
  );
}

function getShortcuts(editing: Editing, page: ReaderModeProps["page"]): Keys {
  const { regions, only, tool } = editing;
  const step = (by: number) => () => {
    const index = only ? regions.indexOf(only) + by : Math.min(by, 0);
    const region = regions.at(index % regions.length);
    if (region) editing.select([region.id]);
  };
  const keys: Keys = {
    j: step(1),
    k: step(-1),
    d: editing.beginDrawing,
    o: editing.beginObject,
    s: editing.beginSplit,
    enter: document.activeElement?.tagName !== "BUTTON" && editing.split,
    m: editing.merge,
    c: editing.confirm,
    delete: editing.remove,
    backspace: editing.remove,
    "mod+z": editing.undo,
    escape: () => (tool ? editing.setTool(undefined) : editing.select([])),
  };
  KINDS.forEach((kind, index) => (keys[index + 1] = editing.retype(kind)));
  if (!only || tool) return keys;

  const stride = Math.ceil(Math.max(page.width, page.height) / STEPS);
  for (const [key, nudge] of NUDGES)
    keys[key] = () => editing.reshape(only.id, nudge(only.box, stride, page), true);
  return keys;
}
