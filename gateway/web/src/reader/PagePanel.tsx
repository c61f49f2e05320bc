import { getRpcUrl } from "../api/call";
import { canEdit } from "../api/currentAccount";
import type { Page } from "../api/types";
import { updateQuery } from "../navigation/visits";
import { Crop } from "../pictures/PictureCard";
import { TagList } from "../pictures/TagList";
import { Commentary } from "./Commentary";
import "./panels.css";
import { getRegionName, getRegions } from "./Regions";
import { text } from "./text";

export function PagePanel({ page }: { page: Page }) {
  return (
    <>
      <section class="stack">
        <h2>{text.onThisPage}</h2>
        <p class="muted" role="status">
          {hint(page)}
        </p>
        {page.pictures.length > 0 && (
          <ul class="page-pictures">
            {getRegions(page).map((region) => (
              <li key={region.id}>
                <button
                  class="mount"
                  title={getRegionName(page, region)}
                  onClick={() => updateQuery({ picture: region.id })}
                >
                  <Crop picture={region} size={200} />
                </button>
              </li>
            ))}
          </ul>
        )}
      </section>
      <Commentary page={page} />
      <TagList level="Page" id={page.id} editable={canEdit(page)} />
      {canEdit(page) && (
        <a class="link muted" href={getRpcUrl("GetOriginal", { page: page.id })}>
          <small>{text.original(page.file_name)}</small>
        </a>
      )}
    </>
  );
}

function hint({ state, pictures }: Page): string {
  if (pictures.length) return text.pick;
  return state === "pending" ? text.pending : text.noPictures;
}
