/** Removes withdrawn pages and pictures from every view of the kiosk. Importing this starts it. */

import { call } from "../api/call";
import { invalidateCache } from "../api/queryClient";

const POLL_INTERVAL_MS = 3000;
/** The most ids of each kind that `FilterVisible` accepts. */
const MAX_IDS = 1000;
const PAGE_ID = /(?:\/iiif\/3|#\/pages)\/(\w+)/;
const PICTURE_ID = /#\/pictures\/(\w+)/;

function extractIds(urls: string[], pattern: RegExp): string[] {
  return [...new Set(urls.flatMap((url) => pattern.exec(url)?.[1] ?? []))].slice(0, MAX_IDS);
}

/** Whether the URL, an image or a link names a page or picture that is no longer visible. */
async function showsWithdrawnContent(): Promise<boolean> {
  const urls = [
    location.href,
    ...Array.from(document.images, ({ src }) => src),
    ...Array.from(document.links, ({ href }) => href),
  ];
  const [pages, pictures] = [extractIds(urls, PAGE_ID), extractIds(urls, PICTURE_ID)];
  if (!pages.length && !pictures.length) return false;
  const visible = await call("FilterVisible", { pages, pictures });
  return visible.pages.length < pages.length || visible.pictures.length < pictures.length;
}

async function pollWithdrawals() {
  // A failed request says nothing about visibility, so the view stays until the next poll.
  if (!document.hidden && (await showsWithdrawnContent().catch(() => false))) invalidateCache();
  setTimeout(() => void pollWithdrawals(), POLL_INTERVAL_MS);
}

setTimeout(() => void pollWithdrawals(), POLL_INTERVAL_MS);
