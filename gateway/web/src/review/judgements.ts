import { call } from "../api/call";
import { ApiError } from "../api/errors";
import type { Change, Request, Schemas } from "../api/types";
import { describeChange } from "../pictures/describeChange";
import { text } from "./text";

const HTTP_NOT_FOUND = 404;

type SavedJudgement = "accepted" | "rejected";

/** Saves a judgement by the tag's id. Throws an `ApiError` if the tag has been deleted. */
export async function saveJudgement(
  { tag_id, name, picture }: Schemas["Suggestion"],
  judgement: SavedJudgement,
  method?: Request<"ReviewSuggestions">["method"],
): Promise<Change> {
  try {
    return await call("ReviewSuggestions", { tag: tag_id, method, [judgement]: [picture.id] });
  } catch (error) {
    const isDeleted = error instanceof ApiError && error.status === HTTP_NOT_FOUND;
    throw isDeleted ? new ApiError(text.tagDeleted(name), HTTP_NOT_FOUND) : error;
  }
}

export function describeJudgement(change: Change, judgement: SavedJudgement): string {
  const { effect, skipped, tags } = change;
  if (judgement === "accepted" || effect.removed_count || skipped.length)
    return describeChange(change);
  return (effect.changed ? text.rejected : text.alreadyRejected)(tags[0] ?? "");
}
