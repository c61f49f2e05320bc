import { call } from "../api/call";
import { isSignedIn } from "../api/currentAccount";
import { QueryBoundary } from "../loading/QueryBoundary";
import { useApiQuery, usePagedQuery } from "../api/useApiQuery";
import { KIOSK } from "../navigation/kiosk";
import { urls } from "../navigation/urls";
import { useTitle } from "../navigation/useTitle";
import { AllTags } from "../navigator/chips";
import { HEART } from "../pictures/FavouriteButton";
import { LinkedCrop } from "../pictures/PictureGrid";
import { usePicture } from "../pictures/usePicture";
import { PILE } from "../piles/AddToPile";
import { text as piles } from "../piles/text";
import { usePiles } from "../piles/usePiles";
import { LoadMoreButton } from "../ui/LoadMoreButton";
import type { Note } from "./notes";
import "./SocialView.css";
import { Stack, TagStack } from "./Stack";
import { NoteCard } from "./NoteCard";
import { text } from "./text";

const [TAGS, NOTES] = [24, 24];

export default function SocialView() {
  useTitle(text.title);
  return (
    <div class="view social">
      <header class="view-head">
        <h1>{text.title}</h1>
        {!isSignedIn() && !KIOSK && (
          <a class="link muted" href={urls.signIn()}>
            {text.invitation}
          </a>
        )}
      </header>
      {isSignedIn() && <OwnPiles />}
      <TagPiles />
      {isSignedIn() && <OwnNotes />}
    </div>
  );
}

function OwnPiles() {
  const load = usePiles();
  const { size = 0, pictures = [] } = load.data?.find(({ favourites }) => favourites) ?? {};
  return (
    <section>
      <header>
        <h2>{text.yours}</h2>
      </header>
      <QueryBoundary load={load}>
        {(all) => (
          <ul aria-label={text.yours}>
            <Stack
              address={urls.pile("favourites")}
              name={piles.favourites}
              icon={HEART}
              size={size}
              pictures={pictures}
            />
            {all
              .filter(({ favourites }) => !favourites)
              .map((pile) => (
                <Stack
                  key={pile.id}
                  address={urls.pile(pile.id)}
                  icon={PILE}
                  remark={pile.shared ? piles.shared : undefined}
                  {...pile}
                />
              ))}
          </ul>
        )}
      </QueryBoundary>
    </section>
  );
}

function TagPiles() {
  const load = useApiQuery({
    queryKey: ["tag-piles"],
    queryFn: () => call("Navigate", { limit: TAGS }),
  });
  return (
    <section>
      <header>
        <h2>{text.byTag}</h2>
        {load.data?.tags.length === TAGS && <AllTags />}
      </header>
      <QueryBoundary load={load}>
        {({ tags }) =>
          tags.length ? (
            <ul aria-label={text.byTag}>
              {tags.map((tag) => (
                <TagStack key={tag.name} tag={tag} />
              ))}
            </ul>
          ) : (
            <p class="muted">{text.noTags}</p>
          )
        }
      </QueryBoundary>
    </section>
  );
}

function OwnNotes() {
  const list = usePagedQuery({
    queryKey: ["notes"],
    queryFn: async (page_token) => {
      const reply = await call("ListNotes", { page_token, page_size: NOTES });
      return { items: reply.notes, next: reply.next_page_token };
    },
  });
  return (
    <section>
      <header>
        <h2>{text.yourNotes}</h2>
      </header>
      <QueryBoundary load={list}>
        {(items) =>
          items.length ? (
            <ul class="note-cards" aria-label={text.yourNotes}>
              {items.map((note) => (
                <IllustratedNote key={note.id} note={note} />
              ))}
            </ul>
          ) : (
            <p class="muted">{text.noNotes}</p>
          )
        }
      </QueryBoundary>
      <LoadMoreButton onMore={list.loadMore} />
    </section>
  );
}

/** A note outlasts the right to see its picture, and is then shown without it. */
function IllustratedNote({ note }: { note: Note }) {
  const picture = usePicture(note.picture).data;
  return <NoteCard note={note}>{picture && <LinkedCrop picture={picture} />}</NoteCard>;
}
