import { call } from "../api/call";
import type { Document, Page } from "../api/types";
import { useApiQuery } from "../api/useApiQuery";
import { urls } from "../navigation/urls";
import { learningText } from "./learningText";
import { text } from "./text";

/** The training status of the document's classifier, and its effect on the pages. */
export function Learning({ document, pages }: { document: Document; pages: Page[] }) {
  const { id, learning, progress } = document;
  const { corrections, learnt, added, removed, changed_pages } = learning;
  const load = () => call("GetClassifier", { document: id });
  const version = `${learnt}/${learning.classifier}`;
  const classifier = useApiQuery({
    queryKey: ["classifier", id],
    queryFn: load,
    refetchOn: version,
  }).data;
  const changed = pages.filter((page) => changed_pages.includes(page.id));

  function getStatus() {
    if (!corrections) return text.learning.notYet;
    if (learnt < corrections) return text.learning.working;
    if (!classifier) return getEffect();
    if (classifier.corrections < corrections) return text.learning.working;
    const outcomes = {
      unspecified: "",
      unchanged: learningText.unchanged,
      adopted: text.learning.adopted(learnt),
      declined: text.learning.kept,
      restored: learningText.restored,
    };
    return [outcomes[classifier.outcome], getEffect()].filter(Boolean).join(" ");
  }

  function getEffect() {
    if (!learning.classifier) return "";
    if (changed.length) return text.learning.changed(added, removed);
    return progress.pending ? learningText.redoing : text.learning.same;
  }

  return (
    <section class="stack learning">
      <h2>{text.learning.title}</h2>
      <p class="muted" role="status">
        {getStatus()}
      </p>
      <ul class="chips" aria-label={text.learning.pages}>
        {changed.map(({ id, label }) => (
          <li key={id} class="chip">
            <a href={urls.page(id, { mode: "correct" })}>{label}</a>
          </li>
        ))}
      </ul>
      {classifier && classifier.pages > 0 && (
        <small class="muted">
          {text.learning.history(
            classifier.pages,
            classifier.revision - classifier.restored,
            classifier.declined,
          )}
        </small>
      )}
    </section>
  );
}
