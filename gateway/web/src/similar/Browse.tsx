import { call } from "../api/call";
import { isCurator, isSignedIn } from "../api/currentAccount";
import { QueryBoundary } from "../loading/QueryBoundary";
import { useApiQuery, usePagedQuery } from "../api/useApiQuery";
import { text as sharedText } from "../messages/text";
import { urls } from "../navigation/urls";
import { useTitle } from "../navigation/useTitle";
import { AllTags, Choice, Selected } from "../navigator/chips";
import { PictureGrid } from "../pictures/PictureGrid";
import { hasFilters, toScope, parseSelection } from "../pictures/selection";
import { text as pictures } from "../pictures/text";
import { useResolvedTags, useTagNames } from "../pictures/useTagNames";
import { ExportMenu } from "../piles/ExportMenu";
import { EmptyState } from "../ui/EmptyState";
import "./Browse.css";
import { text } from "./text";

const TAGS_OFFERED = 12;
/** A short first page paints soon, and long ones after it keep ahead of scrolling. */
const [FIRST_PAGE, LATER_PAGES] = [150, 500];

/** Every picture of a selection, and the tags that would narrow it. */
export function Browse({ query }: { query: URLSearchParams }) {
  const selection = parseSelection(query);
  const scope = toScope(selection);
  const { tags, documents } = selection;
  const key = JSON.stringify(selection);
  const title =
    useTagNames(tags).join(" + ") || (hasFilters(selection) ? text.selection : text.everything);
  useTitle(title);

  const count = () => call("Navigate", { ...scope, limit: TAGS_OFFERED });
  const counts = useApiQuery({ queryKey: ["tags", "counts", key], queryFn: count }).data;
  const list = usePagedQuery({
    queryKey: ["tags", "selected", key],
    queryFn: async (page_token) => {
      const page_size = page_token ? LATER_PAGES : FIRST_PAGE;
      const reply = await call("ListTaggedPictures", { ...scope, page_token, page_size });
      return { items: reply.pictures, next: reply.next_page_token };
    },
  });

  // The file is named for the tags, so the export gets their names.
  const resolved = useResolvedTags(tags).data;
  const exportedTags = tags.map((tag, index) => {
    const matches = resolved?.[index];
    return matches?.name && !matches.keyword ? matches.name : tag;
  });

  const some = Boolean(counts?.pictures);
  return (
    <div class="view browse">
      <header class="view-head">
        <h1>
          {title} {counts && <small class="muted">{pictures.count(counts.pictures)}</small>}
        </h1>
        <div class="row">
          {some && tags.length > 0 && (
            <a class="button" href={urls.search({ like: tags })}>
              {text.moreLikeThese}
            </a>
          )}
          {some && isSignedIn() && <ExportMenu tags={exportedTags} documents={documents} />}
        </div>
      </header>
      <ul class="chips filter-chips" aria-label={text.filters}>
        <Selected selection={selection} />
        {counts?.tags.map((tag) => (
          <Choice key={tag.id} part="tags" value={tag.id} {...tag} />
        ))}
        {counts?.tags.length === TAGS_OFFERED && (
          <li>
            <AllTags />
          </li>
        )}
      </ul>
      <QueryBoundary load={list}>
        {(items) =>
          items.length ? (
            <PictureGrid key={key} label={title} pictures={items} onEnd={list.loadMore} />
          ) : hasFilters(selection) ? (
            <EmptyState title={text.noMatch} detail={text.loosen} />
          ) : (
            <EmptyState title={text.noPictures} detail={isCurator() ? text.emptyReason : undefined}>
              <a class="button" href={urls.library()}>
                {sharedText.problems.toLibrary}
              </a>
            </EmptyState>
          )
        }
      </QueryBoundary>
    </div>
  );
}
