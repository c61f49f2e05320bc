import type { Document, Page } from "../api/types";
import { urls } from "../navigation/urls";
import { updateQuery } from "../navigation/visits";
import type { ReaderMode } from "../shell/area";
import { Icon } from "../ui/Icon";
import { IconButton } from "../ui/IconButton";
import { text } from "./text";
import type { PageNavigation } from "./pageNavigation";

export function Breadcrumb({ document, page }: { document: Document; page: Page }) {
  return (
    <div class="breadcrumb">
      <a href={urls.document(document.id)}>{document.title}</a>
      <h1>{text.title(page.label)}</h1>
    </div>
  );
}

export function PageTurner({ book }: { book: PageNavigation }) {
  const arrow = (side: number) => (
    <IconButton
      icon={side < 0 ? "left" : "right"}
      label={side === book.forward ? text.next : text.previous}
      disabled={!book.getAdjacentPage(side)}
      onClick={() => book.turn(side)}
    />
  );
  return (
    <div class="page-turner">
      {arrow(-1)}
      <small class="muted">{text.position(book.index + 1, book.pages.length)}</small>
      {arrow(1)}
    </div>
  );
}

export function ModeSwitch({ modes, mode }: { modes: ReaderMode[]; mode?: ReaderMode }) {
  return modes.map((available) => (
    <button
      key={available.name}
      class="button small"
      aria-pressed={available === mode}
      onClick={() =>
        updateQuery({ mode: available === mode ? undefined : available.name }, { step: true })
      }
    >
      <Icon name={available.icon} />
      {available.label()}
    </button>
  ));
}
