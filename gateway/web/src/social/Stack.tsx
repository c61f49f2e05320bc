import { call } from "../api/call";
import { getCropUrl } from "../api/iiif";
import type { Picture, Schemas } from "../api/types";
import { useApiQuery } from "../api/useApiQuery";
import { urls } from "../navigation/urls";
import { text as pictureText } from "../pictures/text";
import { Icon, type IconName } from "../ui/Icon";
import "./Stack.css";

const PREVIEW_COUNT = 3;

interface Props {
  address: string;
  name: string;
  size: number;
  pictures: Picture[];
  /** Shown while the set is empty. */
  icon?: IconName;
  remark?: string;
}

/** A link to a set of pictures, which previews the first few. */
export function Stack({ address, name, size, pictures, icon, remark }: Props) {
  return (
    <li class="stacked">
      <a href={address}>
        <div>
          {pictures.slice(0, PREVIEW_COUNT).map((picture) => (
            <img key={picture.id} src={getCropUrl(picture, 400)} alt="" loading="lazy" />
          ))}
          {!size && icon && <Icon name={icon} />}
        </div>
        <h3>{name}</h3>
        <small class="muted">{[pictureText.count(size), remark].filter(Boolean).join(" · ")}</small>
      </a>
    </li>
  );
}

export function TagStack({ tag: { id, name, pictures } }: { tag: Schemas["TagCount"] }) {
  const top = useApiQuery({
    queryKey: ["top", id],
    queryFn: () => call("ListTaggedPictures", { tags: [id], page_size: PREVIEW_COUNT }),
  }).data?.pictures;
  const address = urls.search({ tags: id });
  return <Stack address={address} name={name} size={pictures} pictures={top ?? []} />;
}
