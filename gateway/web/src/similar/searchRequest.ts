import type { Box, Picture, Request } from "../api/types";
import { TEXT_DETAILS, YEAR_DETAILS } from "../document/details";
import { urls } from "../navigation/urls";
import { mergeQuery } from "../navigation/visits";
import { parseSelection } from "../pictures/selection";

export const LIKENESSES = ["subject", "style", "colour", "copy"] as const;
export const KINDS = ["picture", "initial", "ornament", "object"] as const;
export const METHODS = ["warping", "plain-warping", "query-point-movement"] as const;

export type Likeness = (typeof LIKENESSES)[number];
export type SearchRequest = Request<"CreateSession">;

export const [DEFAULT_HIT_COUNT, MAX_HIT_COUNT] = [200, 1000];
/** The URL parameters that hold the search input, as opposed to its options and filters. */
const INPUT_PARAMETERS = ["text", "upload", "like", "detail"];

export function hasSearchInput(query: URLSearchParams): boolean {
  return INPUT_PARAMETERS.some((name) => query.get(name));
}

/** Builds the search request from the URL parameters. */
export function parseSearchRequest(query: URLSearchParams, picture?: Picture): SearchRequest {
  const getParameter = (name: string) => query.get(name) ?? undefined;
  const kinds = KINDS.filter((kind) => query.getAll("kinds").includes(kind));
  const details = [
    ...TEXT_DETAILS.map((name) => [name, getParameter(name)] as const),
    ...YEAR_DETAILS.map((name) => [name, Number(getParameter(name))] as const),
  ].filter(([, value]) => value);
  const box = toBox(getParameter("detail"));
  return {
    ...(picture && (box ? { page: picture.page, box } : { picture: picture.id })),
    text: getParameter("text"),
    upload: getParameter("upload"),
    like_tags: query.getAll("like"),
    likeness: LIKENESSES.find((name) => name === getParameter("likeness")),
    ...parseSelection(query),
    // A search leaves ornaments out unless it asks for them.
    kinds: !kinds.length && picture?.kind === "ornament" ? ["ornament"] : kinds,
    details: details.length ? Object.fromEntries<unknown>(details) : undefined,
    order: getParameter("order") === "date" ? "date" : undefined,
    feedback_method: METHODS.find((name) => name === getParameter("method")),
    limit: Number(getParameter("limit")) || DEFAULT_HIT_COUNT,
  };
}

/** The URL of the current search, with `picture` as its query. */
export function getSimilarUrl(picture: string): string {
  return urls.similar(
    picture,
    mergeQuery(Object.fromEntries(INPUT_PARAMETERS.map((name) => [name, undefined]))),
  );
}

export function serializeBox({ x, y, width, height }: Box): string {
  return [x, y, width, height].join();
}

function toBox(detail = ""): Box | undefined {
  const [x = 0, y = 0, width, height] = detail.split(",").map(Number);
  return width && height ? { x, y, width, height } : undefined;
}
