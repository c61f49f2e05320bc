import { call } from "../api/call";
import { isSignedIn } from "../api/currentAccount";
import { QueryBoundary } from "../loading/QueryBoundary";
import { useAction } from "../ui/useAction";
import { useApiQuery } from "../api/useApiQuery";
import { urls } from "../navigation/urls";
import { useTitle } from "../navigation/useTitle";
import { changePile } from "../pictures/favourites";
import { LinkedCrop, PictureGrid } from "../pictures/PictureGrid";
import { text as pictures } from "../pictures/text";
import { text as search } from "../search/text";
import type { ViewProps } from "../shell/area";
import { EmptyState } from "../ui/EmptyState";
import { Field } from "../ui/Field";
import { Icon } from "../ui/Icon";
import { showNotice } from "../ui/notices";
import { ExportMenu } from "./ExportMenu";
import { PileActions } from "./PileActions";
import { PileModeration } from "./PileModeration";
import "./PileView.css";
import { text } from "./text";
import { getName, type Pile } from "./usePiles";

export default function PileView({ pile }: ViewProps<"pile">) {
  const get = () => call("GetPile", { pile });
  const load = useApiQuery({ queryKey: ["piles", "pile", pile], queryFn: get });
  useTitle(load.data && getName(load.data));
  return <QueryBoundary load={load}>{(matches) => <Contents pile={matches} />}</QueryBoundary>;
}

function Contents({ pile }: { pile: Pile }) {
  const { own } = pile;
  const { run } = useAction();

  async function remove(picture: string) {
    await changePile(pile.id, { remove: [picture] });
    showNotice(text.removed, async () => {
      await changePile(pile.id, { restore: [picture] });
      showNotice(text.added(1, getName(pile)));
    });
  }

  return (
    <div class="view pile">
      <header class="view-head">
        <h1>
          {getName(pile)} <small class="muted">{pictures.count(pile.size)}</small>
        </h1>
        <div class="row">
          {pile.size > 0 && isSignedIn() && <ExportMenu pile={pile.id} />}
          {own && <PileActions pile={pile} />}
          {!own && pile.deletable && <PileModeration pile={pile} />}
        </div>
      </header>
      {own && pile.shared && (
        <Field label={text.shared} hint={text.link}>
          <input
            readOnly
            value={new URL(urls.pile(pile.id), location.href).href}
            onFocus={({ currentTarget }) => currentTarget.select()}
          />
        </Field>
      )}
      {pile.size ? (
        <PictureGrid label={getName(pile)} pictures={pile.pictures}>
          {(picture) => (
            <>
              <LinkedCrop picture={picture} />
              {own && (
                <button
                  class="corner"
                  aria-label={text.remove}
                  title={text.remove}
                  onClick={() => run(() => remove(picture.id))}
                >
                  <Icon name="close" />
                </button>
              )}
            </>
          )}
        </PictureGrid>
      ) : (
        <EmptyState title={text.empty} detail={own ? text.firstStep : undefined}>
          <a class="button" href={urls.search()}>
            {search.explore}
          </a>
        </EmptyState>
      )}
    </div>
  );
}
