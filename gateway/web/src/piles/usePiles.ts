import { call } from "../api/call";
import { isSignedIn } from "../api/currentAccount";
import type { Schemas } from "../api/types";
import { useApiQuery } from "../api/useApiQuery";
import { text } from "./text";

export type Pile = Schemas["Pile"];

/** The account's piles, each with its first few pictures. */
export function usePiles() {
  const list = async () => (isSignedIn() ? (await call("ListPiles")).piles : []);
  return useApiQuery({ queryKey: ["piles"], queryFn: list });
}

export function getName({ favourites, name }: Pile): string {
  return favourites ? text.favourites : name;
}
