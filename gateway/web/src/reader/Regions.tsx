import type { Page, Picture } from "../api/types";
import { urls } from "../navigation/urls";
import { updateQuery } from "../navigation/visits";
import { getBoxStyle } from "../pictures/boxStyle";
import { text as pictures } from "../pictures/text";
import { Icon } from "../ui/Icon";
import "./Regions.css";
import { text } from "./text";

export function getRegions(page: Page): Picture[] {
  return [...page.pictures, ...page.objects];
}

export function getRegionName(page: Page, region: Picture): string {
  return `${pictures.kinds[region.kind]} ${getRegions(page).indexOf(region) + 1}`;
}

/** A tap on an outline picks its picture, and one on its lens finds those like it. */
export function Regions({ page, picked }: { page: Page; picked?: Picture }) {
  return getRegions(page).map((region) => {
    const { id, kind, box } = region;
    const name = getRegionName(page, region);
    return (
      <div
        key={id}
        class="outline region"
        data-kind={kind}
        data-highlighted={region === picked}
        // A small picture lies above a large one around it, so that both can be picked.
        style={{
          ...getBoxStyle(box, page),
          zIndex: page.width * page.height - box.width * box.height,
        }}
      >
        <button
          aria-label={name}
          aria-pressed={region === picked}
          onClick={() => updateQuery({ picture: region === picked ? undefined : id })}
        />
        <a
          href={urls.similar(id)}
          draggable={false}
          aria-label={text.findLikeRegion(name)}
          title={text.findLike}
        >
          <Icon name="search" />
        </a>
      </div>
    );
  });
}
