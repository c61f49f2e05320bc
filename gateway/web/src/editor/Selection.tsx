import { text as sharedText } from "../messages/text";
import { text as pictures } from "../pictures/text";
import { Switch } from "../ui/Switch";
import { Action, ICONS } from "./Action";
import { SplitControls } from "./SplitControls";
import { text } from "./text";
import { KINDS, type Editing } from "./useEditing";

/** The actions for the selected regions, or the instructions for the active tool. */
export function Selection({ editing }: { editing: Editing }) {
  const { tool, selected, only } = editing;
  if (tool?.name === "split") {
    return (
      <SplitControls
        cut={tool.cut}
        onCut={(cut) => editing.setTool(cut && { ...tool, cut })}
        onSplit={editing.split}
      />
    );
  }
  if (tool || !selected.length) {
    return (
      <p class="selection muted" role="status">
        {tool ? (tool.parent ? text.dragObject : text.dragRegion) : text.guide}
      </p>
    );
  }

  const kinds = KINDS.map((kind) => ({
    name: pictures.kinds[kind],
    current: selected.every((region) => region.kind === kind),
    onPick: () => editing.retype(kind)?.(),
  }));
  return (
    <div class="selection stack" role="group" aria-label={text.selection}>
      {selected.some(({ parent }) => !parent) && <Switch label={text.kind} options={kinds} />}
      <div class="selection-actions">
        <Action icon="check" label={text.confirm} onClick={editing.confirm} />
        <Action icon="bin" label={sharedText.delete} onClick={editing.remove} />
        {only ? (
          <Action icon={ICONS.split} label={text.split} onClick={editing.beginSplit} />
        ) : (
          <Action icon={ICONS.merge} label={text.merge} onClick={editing.merge} />
        )}
        <Action icon={ICONS.object} label={text.markObject} onClick={editing.beginObject} />
      </div>
    </div>
  );
}
