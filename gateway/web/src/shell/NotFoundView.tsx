import { text } from "../messages/text";
import { urls } from "../navigation/urls";
import { useTitle } from "../navigation/useTitle";
import { EmptyState } from "../ui/EmptyState";

export function NotFoundView({ title }: { title: string }) {
  useTitle(title);
  return (
    <EmptyState title={title}>
      <a class="button" href={urls.library()}>
        {text.problems.toLibrary}
      </a>
    </EmptyState>
  );
}
