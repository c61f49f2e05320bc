import { text as sharedText } from "../messages/text";
import { focus } from "../ui/focus";
import { Switch } from "../ui/Switch";
import type { Cut } from "./boxes";
import { text } from "./text";

interface Props {
  cut: Cut;
  /** Called without `cut` to cancel the split. */
  onCut: (cut?: Cut) => void;
  onSplit?: () => void;
}

export function SplitControls({ cut, onCut, onSplit }: Props) {
  const change = (part: Partial<Cut>) => onCut({ ...cut, ...part });
  const modeOptions = (["x", "y"] as const).map((along) => ({
    name: text.ways[along],
    current: along === cut.along,
    onPick: () => change({ along }),
  }));
  return (
    <div class="selection stack" role="group" aria-label={text.split}>
      <Switch label={text.way} options={modeOptions} />
      <input
        ref={focus}
        type="range"
        aria-label={text.cutAt}
        title={text.cutAt}
        min={2}
        max={98}
        value={cut.at * 100}
        onInput={({ currentTarget }) => change({ at: currentTarget.valueAsNumber / 100 })}
      />
      <div class="selection-actions">
        <button class="button small primary" onClick={onSplit}>
          {text.splitHere}
        </button>
        <button class="button small" onClick={() => onCut()}>
          {sharedText.cancel}
        </button>
      </div>
    </div>
  );
}
