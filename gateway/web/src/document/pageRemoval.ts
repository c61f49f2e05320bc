import { call } from "../api/call";
import { toApiError } from "../api/errors";
import type { Page } from "../api/types";
import { invalidateGroup } from "../api/queryClient";
import { notice } from "../ui/notices";
import { text } from "./text";

/** Removes `pages`, and shows a notice whose undo restores those that were removed. */
export async function removePages(pages: Page[]): Promise<void> {
  const { completed, failure } = await callForEach("DeletePage", pages);
  const undo = completed.length ? () => restorePages(completed) : undefined;
  showOutcome(text.arrange.removed(completed.length), failure, undo);
}

export async function restorePages(pages: Page[]): Promise<void> {
  const { completed, failure } = await callForEach("RestorePage", pages);
  showOutcome(text.removed.restored(completed.length), failure);
}

/** Stops at the first failure, and returns its message with the pages completed before it. */
async function callForEach(rpc: "DeletePage" | "RestorePage", pages: Page[]) {
  const completed: Page[] = [];
  try {
    for (const page of pages) {
      await call(rpc, { page: page.id });
      completed.push(page);
    }
    return { completed };
  } catch (error) {
    return { completed, failure: toApiError(error).message };
  } finally {
    invalidateGroup("contents");
  }
}

function showOutcome(summary: string, failure?: string, undo?: () => Promise<void>): void {
  const message = failure ? `${summary} ${failure}` : summary;
  notice.value = { message, warning: failure !== undefined, undo };
}
