import type { ComponentChildren } from "preact";

import type { Picture } from "../api/types";
import { urls } from "../navigation/urls";
import { Grid, type GridProps } from "../ui/Grid";
import { Crop, getPictureName, Source } from "./PictureCard";
import { text } from "./text";
import { cachePicture } from "./usePicture";

interface Props extends Omit<GridProps<Picture>, "items" | "children"> {
  pictures: Picture[];
  /** A `.mount` with a `Crop` in it, and what lies over that. A link to those like it, if left out. */
  children?: (picture: Picture, index: number) => ComponentChildren;
}

/** A virtualized grid of pictures, each with its `Source` as a caption. */
export function PictureGrid({ pictures, children, ...grid }: Props) {
  return (
    <Grid items={pictures} {...grid}>
      {(picture, index) => (
        <div class="picture-card">
          {children ? children(picture, index) : <LinkedCrop picture={picture} />}
          <Source picture={picture} />
        </div>
      )}
    </Grid>
  );
}

export function LinkedCrop({ picture }: { picture: Picture }) {
  return (
    <a
      class="mount"
      href={urls.similar(picture.id)}
      aria-label={text.findLike(getPictureName(picture))}
      onClick={() => cachePicture(picture)}
    >
      <Crop picture={picture} />
    </a>
  );
}
