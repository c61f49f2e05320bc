import { call, callAllPages } from "../api/call";
import { ApiError } from "../api/errors";
import { text } from "./text";
import type { Correction } from "./useCorrections";

const CONFLICT_STATUS = 409;

/** Undoes the correction `correctionId`, or the caller's last. A refusal is explained on screen. */
export async function undoCorrection(pageId: string, correctionId?: string): Promise<Correction> {
  try {
    return await call("UndoCorrection", { page: pageId, correction: correctionId });
  } catch (error) {
    if (!(error instanceof ApiError) || error.status !== CONFLICT_STATUS) throw error;
    const corrections = await callAllPages("ListCorrections", "corrections", { page: pageId });
    const exists = corrections.some(({ id, own, account }) =>
      correctionId ? id === correctionId : own || !account,
    );
    const missing = correctionId ? text.history.alreadyUndone : text.history.nothingToUndo;
    throw new ApiError(exists ? text.history.conflict : missing, error.status);
  }
}
