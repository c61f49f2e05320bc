import type { ComponentChildren } from "preact";

import { isSignedIn } from "../api/currentAccount";
import { text } from "../messages/text";
import { KIOSK } from "../navigation/kiosk";
import { urls } from "../navigation/urls";
import { EmptyState } from "../ui/EmptyState";
import { Spinner } from "../ui/Spinner";
import type { QueryResult } from "../api/useApiQuery";

interface Props<T> {
  load: QueryResult<T>;
  children: (data: T) => ComponentChildren;
}

/** Renders the data of a query, a spinner while it loads, or its error. */
export function QueryBoundary<T>({ load: { data, error, refetch }, children }: Props<T>) {
  if (data !== undefined) {
    return (
      <>
        {error && (
          <p class="stale" role="alert">
            {error.message}
          </p>
        )}
        {children(data)}
      </>
    );
  }
  if (!error) return <Spinner />;
  return (
    <EmptyState title={text.problems.title} detail={error.message} alert>
      <button class="button" onClick={refetch}>
        {text.retry}
      </button>
      {error.isClientError && !isSignedIn() && !KIOSK && (
        <a class="button" href={urls.signIn()}>
          {text.signIn}
        </a>
      )}
    </EmptyState>
  );
}
