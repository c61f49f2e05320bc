import { useLayoutEffect, useState } from "preact/hooks";

import { call } from "../api/call";
import { getCropUrl } from "../api/iiif";
import { canEdit } from "../api/currentAccount";
import type { Page, Picture } from "../api/types";
import { DetailsFields, readChangedDetails, DetailsList } from "../document/details";
import { text as sharedText } from "../messages/text";
import { KIOSK } from "../navigation/kiosk";
import { urls } from "../navigation/urls";
import { updateQuery } from "../navigation/visits";
import { copyCitation } from "../pictures/cite";
import { getPictureName } from "../pictures/PictureCard";
import { TagList } from "../pictures/TagList";
import { text as pictures } from "../pictures/text";
import { getSlotEntries } from "../shell/areas";
import { FormDialog } from "../ui/FormDialog";
import { Icon } from "../ui/Icon";
import { IconButton } from "../ui/IconButton";
import { Commentary } from "./Commentary";
import type { DeepZoom } from "./deepZoom";
import "./panels.css";
import { getRegionName } from "./Regions";
import { text } from "./text";

interface Props {
  page: Page;
  picture: Picture;
  zoom: DeepZoom;
}

export function PicturePanel({ page, picture, zoom }: Props) {
  return (
    <>
      <section class="stack">
        <div class="side-head">
          <h2>{getRegionName(page, picture)}</h2>
          <IconButton
            icon="close"
            label={sharedText.close}
            onClick={() => updateQuery({ picture: undefined })}
          />
        </div>
        <button class="picked" title={text.zoomTo} onClick={() => zoom.show(picture.box)}>
          <img src={getCropUrl(picture, 800)} alt={getPictureName(picture)} />
        </button>
        <div class="picked-actions">
          <a class="button primary" href={urls.similar(picture.id)}>
            <Icon name="search" />
            {text.findLike}
          </a>
          {!KIOSK && (
            <IconButton
              icon="quote"
              label={pictures.cite}
              onClick={() => void copyCitation(picture)}
            />
          )}
        </div>
      </section>
      <TagList level="Picture" id={picture.id} editable={canEdit(picture)} />
      {getSlotEntries("picturePanels").map((Panel, index) => (
        <Panel key={index} picture={picture} />
      ))}
      <Commentary page={page} picture={picture.id} />
      <PictureDetails picture={picture} />
    </>
  );
}

function PictureDetails({ picture }: { picture: Picture }) {
  const [details, setDetails] = useState(picture.details);
  // The values that the form opened with. Only what differs from them is sent.
  const [initial, setInitial] = useState<Picture["details"]>();
  // The page is polled, which brings a colleague's changes.
  useLayoutEffect(() => setDetails(picture.details), [JSON.stringify(picture.details)]);
  if (!canEdit(picture) && !Object.values(details).some(Boolean)) return null;

  async function save(changes: Picture["details"]) {
    if (!Object.keys(changes).length) return;
    const request = { picture: picture.id, details: changes };
    setDetails((await call("UpdatePictureDetails", request)).details);
  }

  return (
    <section class="stack">
      <div class="side-head">
        <h2>{text.details}</h2>
        {canEdit(picture) && (
          <IconButton icon="pencil" label={text.editDetails} onClick={() => setInitial(details)} />
        )}
      </div>
      <dl class="details">
        <DetailsList details={details} />
      </dl>
      {initial && (
        <FormDialog
          title={text.details}
          submit={sharedText.save}
          onSubmit={(field) => save(readChangedDetails(field, initial))}
          onClose={() => setInitial(undefined)}
        >
          <p class="muted">{text.ownDetails}</p>
          <DetailsFields details={initial} />
        </FormDialog>
      )}
    </section>
  );
}
