import { signal } from "@preact/signals";

import { call } from "../api/call";
import { currentAccount } from "../api/currentAccount";
import { toApiError } from "../api/errors";
import type { Request, Schemas } from "../api/types";
import { invalidateGroup } from "../api/queryClient";
import { showWarning } from "../ui/notices";

/** The ids of the account's favourite pictures. */
export const favourites = signal(new Set<string>());

currentAccount.subscribe((account) => {
  favourites.value = new Set();
  if (!account?.id) return;
  call("GetPile", { pile: "favourites" }).then(updateFavourites, (error: unknown) =>
    showWarning(toApiError(error).message),
  );
});

export async function changePile(pile: string, change: Omit<Request<"UpdatePile">, "pile">) {
  updateFavourites(await call("UpdatePile", { pile, ...change }));
  invalidateGroup("piles");
}

function updateFavourites(pile: Schemas["Pile"]) {
  if (pile.favourites) favourites.value = new Set(pile.pictures.map(({ id }) => id));
}
