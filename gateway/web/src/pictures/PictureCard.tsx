import { getCropUrl } from "../api/iiif";
import type { Picture } from "../api/types";
import { KIOSK } from "../navigation/kiosk";
import { urls } from "../navigation/urls";
import { IconButton } from "../ui/IconButton";
import { copyCitation } from "./cite";
import { FavouriteButton } from "./FavouriteButton";
import "./PictureCard.css";
import { text } from "./text";

export function getPictureName({ kind, document_title, page_label }: Picture): string {
  return text.name(text.kinds[kind], document_title, page_label);
}

export function Crop({ picture, size = 400 }: { picture: Picture; size?: number }) {
  return (
    <img
      class="crop"
      src={getCropUrl(picture, size)}
      alt={getPictureName(picture)}
      loading="lazy"
      decoding="async"
    />
  );
}

/** A link from a picture to its page, with the favourite and citation buttons. */
export function Source({ picture }: { picture: Picture }) {
  const label = text.source(picture.document_title, picture.page_label);
  const address = urls.page(picture.page, { picture: picture.id });
  return (
    <div class="source">
      <a href={address} title={label}>
        <span>{picture.document_title}</span> <span>{picture.page_label}</span>
      </a>
      <FavouriteButton picture={picture.id} />
      {!KIOSK && (
        <IconButton icon="quote" label={text.cite} onClick={() => void copyCitation(picture)} />
      )}
    </div>
  );
}
