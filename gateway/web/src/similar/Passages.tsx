import { call } from "../api/call";
import type { Schemas } from "../api/types";
import { usePagedQuery } from "../api/useApiQuery";
import { urls } from "../navigation/urls";
import { LoadMoreButton } from "../ui/LoadMoreButton";
import "./Passages.css";
import { text } from "./text";

/** The titles and commentaries that hold the words. It shows nothing until there are some. */
export function Passages({ words, documents = [] }: { words: string; documents?: string[] }) {
  const list = usePagedQuery({
    queryKey: ["passages", words, documents.join()],
    queryFn: async (page_token) => {
      const reply = await call("SearchTexts", { words, documents, page_token, page_size: 5 });
      return { items: reply.passages, next: reply.next_page_token };
    },
  });
  if (!list.data?.length) return null;
  return (
    <section class="stack">
      <h2>{text.passages}</h2>
      <ul class="passages">
        {list.data.map((passage) => (
          <li key={passage.place}>
            <a href={getUrl(passage)}>
              <p dir="auto">{passage.text}</p>
              {passage.level !== "document" && (
                <small class="muted">{passage.document_title}</small>
              )}
            </a>
          </li>
        ))}
      </ul>
      <LoadMoreButton onMore={list.loadMore} />
    </section>
  );
}

function getUrl({ level, place }: Schemas["Passage"]): string {
  return (level === "document" ? urls.document : level === "page" ? urls.page : urls.similar)(
    place,
  );
}
