import { isSignedIn } from "../api/currentAccount";
import { QueryBoundary } from "../loading/QueryBoundary";
import { useAction } from "../ui/useAction";
import { usePicture } from "../pictures/usePicture";
import { searchByImage } from "../search/imageSearch";
import type { ViewProps } from "../shell/area";
import { DropTarget } from "../uploads/DropTarget";
import { Browse } from "./Browse";
import { hasSearchInput } from "./searchRequest";
import { Ranking } from "./Ranking";
import { text } from "./text";

/** The pictures like a picture, an image, some words or some tags; or else all of a selection. */
export default function DashboardView(props: ViewProps & { picture?: string }) {
  const { picture: id, visit, query } = props;
  const load = usePicture(id);
  const { run } = useAction();
  return (
    <>
      <QueryBoundary load={id ? load : { ...load, data: null }}>
        {(picture) =>
          picture || hasSearchInput(query) ? (
            <Ranking visit={visit} query={query} picture={picture ?? undefined} />
          ) : (
            <Browse query={query} />
          )
        }
      </QueryBoundary>
      {isSignedIn() && (
        <DropTarget
          label={text.drop}
          onDrop={({ files: [image] }) => image && run(() => searchByImage(image))}
        />
      )}
    </>
  );
}
