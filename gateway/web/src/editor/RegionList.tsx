import type { Page } from "../api/types";
import { Crop } from "../pictures/PictureCard";
import { getRegionName, getRegions } from "../reader/Regions";
import { text } from "./text";
import type { Editing } from "./useEditing";

export function RegionList({ page, editing }: { page: Page; editing: Editing }) {
  const regions = getRegions(page);
  if (!regions.length) return <p class="muted">{text.noRegions}</p>;
  return (
    <ul class="region-list" aria-label={text.regions}>
      {regions.map((region) => {
        const name = getRegionName(page, region);
        const selected = editing.selected.some(({ id }) => id === region.id);
        return (
          <li key={region.id} data-chosen={selected}>
            <button aria-pressed={selected} onClick={() => editing.select([region.id])}>
              <span class="mount" aria-hidden="true">
                <Crop picture={region} size={200} />
              </span>
              <span>
                {name}
                <small class={region.confirmed ? "confirmed" : "muted"}>
                  {region.confirmed
                    ? text.confirmed
                    : text.proposed(Math.min(region.confidence * 100, 99))}
                </small>
              </span>
            </button>
            <label>
              <input
                type="checkbox"
                aria-label={text.alsoSelect(name)}
                checked={selected}
                onChange={() => editing.toggle(region.id)}
              />
            </label>
          </li>
        );
      })}
    </ul>
  );
}
