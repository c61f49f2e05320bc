import { buildUrl, type Parameters } from "./urlPatterns";

/** Builders for the URLs that link areas to each other. */
export const urls = {
  library: () => "#/",
  document: (document: string, query?: Parameters) =>
    buildUrl("#/documents/{document}", { document, ...query }),
  page: (page: string, query?: Parameters) => buildUrl("#/pages/{page}", { page, ...query }),
  similar: (picture: string, query?: Parameters) =>
    buildUrl("#/pictures/{picture}", { picture, ...query }),
  search: (query?: Parameters) => buildUrl("#/search", query),
  compare: (first: string, second: string) =>
    buildUrl("#/compare/{first}/{second}", { first, second }),
  tags: () => "#/tags",
  history: (index?: string) => buildUrl("#/tags/history", { place: index }),
  review: (tag?: string) => buildUrl("#/tags/review", { tag }),
  piles: () => "#/piles",
  pile: (pile: string) => buildUrl("#/piles/{pile}", { pile }),
  signIn: () => "#/sign-in",
};
