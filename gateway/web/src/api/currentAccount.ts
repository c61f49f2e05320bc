import { signal } from "@preact/signals";

import { clearCache } from "./queryClient";
import { call } from "./call";
import type { Account } from "./types";

const ROLES: Account["role"][] = ["visitor", "curator", "administrator", "operator"];

export const currentAccount = signal<Account>();

/** Fetches the signed-in account, and clears the data cached for the previous one. */
export async function fetchCurrentAccount(): Promise<Account> {
  const account = await call("GetMe");
  clearCache();
  currentAccount.value = account;
  return account;
}

export function hasRole(role: Account["role"]): boolean {
  return (
    currentAccount.value !== undefined &&
    ROLES.indexOf(currentAccount.value.role) >= ROLES.indexOf(role)
  );
}

export function isSignedIn(): boolean {
  return hasRole("visitor");
}

export function isCurator(): boolean {
  return hasRole("curator");
}

export function canEdit(record: { museum: string }): boolean {
  return isCurator() && record.museum === currentAccount.value?.museum;
}
