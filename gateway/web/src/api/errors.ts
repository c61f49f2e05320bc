import { text } from "../messages/text";

/** A failed request. `message` can be shown to users. `status` is 0 if there was no response. */
export class ApiError extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }

  /** Whether the status is 4xx, so that a retry would fail too. */
  get isClientError(): boolean {
    return this.status >= 400 && this.status < 500;
  }
}

export function toApiError(error: unknown): ApiError {
  if (error instanceof ApiError) return error;
  console.error(error);
  return new ApiError(text.problems.unexpected, 0);
}
