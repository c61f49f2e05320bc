import { call } from "../api/call";
import { getCropUrl } from "../api/iiif";
import type { Picture } from "../api/types";
import { QueryBoundary } from "../loading/QueryBoundary";
import { useApiQuery } from "../api/useApiQuery";
import { urls } from "../navigation/urls";
import { useTitle } from "../navigation/useTitle";
import { getPictureName } from "../pictures/PictureCard";
import { text as pictureText } from "../pictures/text";
import { EmptyState } from "../ui/EmptyState";
import { text } from "./text";
import "./WelcomeView.css";

const [DOCUMENTS, PICTURES_PER_DOCUMENT, PICTURES_PER_ROW] = [8, 200, 16];
const SHARP_PX = 350;
/** How often the selection changes. `withdrawals.ts` removes withdrawn pictures sooner. */
const RESAMPLE_INTERVAL_MS = 600_000;

/** The kiosk's idle screen: scrolling rows of pictures. */
export default function WelcomeView() {
  useTitle(text.invitation);
  const load = useApiQuery({
    queryKey: ["welcome"],
    queryFn: samplePictures,
    getPollInterval: () => RESAMPLE_INTERVAL_MS,
    refetchOnWindowFocus: false,
  });
  return (
    <QueryBoundary load={load}>
      {(pictures) =>
        pictures.length ? (
          <div class="welcome">
            <header>
              <h1>{text.invitation}</h1>
              <p class="muted">{text.promise}</p>
            </header>
            {[0, 1].map((row) => (
              <PictureRow key={row} pictures={pictures.filter((_, index) => index % 2 === row)} />
            ))}
          </div>
        ) : (
          <EmptyState title={text.empty} detail={text.emptyDescription} />
        )
      }
    </QueryBoundary>
  );
}

function PictureRow({ pictures }: { pictures: Picture[] }) {
  return (
    <ul>
      {pictures.map((picture) => (
        <li key={picture.id} style={{ "--aspect-ratio": picture.box.width / picture.box.height }}>
          <a href={urls.similar(picture.id)}>
            <img
              src={getCropUrl(picture, 800)}
              alt={pictureText.findLike(getPictureName(picture))}
            />
          </a>
        </li>
      ))}
    </ul>
  );
}

/** Random pictures of a few documents. Small ones, initials and ornaments rank last. */
async function samplePictures(): Promise<Picture[]> {
  const { documents } = await call("Navigate", { limit: 1000 });
  const lists = await Promise.all(
    shuffleItems(documents)
      .slice(0, DOCUMENTS)
      .map(({ id }) =>
        call("ListTaggedPictures", { documents: [id], page_size: PICTURES_PER_DOCUMENT }),
      ),
  );
  return shuffleItems(lists.flatMap(({ pictures }) => pictures))
    .sort((a, b) => scorePicture(b) - scorePicture(a))
    .slice(0, 2 * PICTURES_PER_ROW);
}

function scorePicture({ kind, box }: Picture): number {
  return Number(kind === "picture") + Number(box.height >= SHARP_PX);
}

function shuffleItems<Item>(items: Item[]): Item[] {
  return items
    .map((item) => ({ item, lot: Math.random() }))
    .sort((a, b) => a.lot - b.lot)
    .map(({ item }) => item);
}
