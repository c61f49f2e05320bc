import type { Document, Page } from "../api/types";
import type { Parameters } from "../navigation/urlPatterns";
import { urls } from "../navigation/urls";
import { navigate } from "../navigation/visits";

/** Navigation from the open page of a document. `side` is -1 for left and 1 for right. */
export interface PageNavigation {
  pages: Page[];
  index: number;
  /** The side on which the next page lies. */
  forward: number;
  getUrl: (page: Page) => string;
  getAdjacentPage: (side: number) => Page | undefined;
  turn: (side: number) => void;
}

/** `preservedQuery` holds the query parameters that persist from page to page. */
export function createPageNavigation(
  document: Document,
  all: Page[],
  open: string,
  preservedQuery: Parameters,
): PageNavigation {
  const pages = all.filter(({ id, state }) => id === open || state !== "failed");
  const index = pages.findIndex(({ id }) => id === open);
  const forward = document.direction === "right-to-left" ? -1 : 1;
  const getUrl = ({ id }: Page) => urls.page(id, preservedQuery);
  const getAdjacentPage = (side: number) => pages[index + side * forward];

  function turn(side: number) {
    const page = getAdjacentPage(side);
    if (page) navigate(getUrl(page));
  }

  return { pages, index, forward, getUrl, getAdjacentPage, turn };
}
