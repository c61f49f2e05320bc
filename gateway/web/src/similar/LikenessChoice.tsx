import { buildUrl } from "../navigation/urlPatterns";
import { mergeQuery, visit } from "../navigation/visits";
import { Switch } from "../ui/Switch";
import "./LikenessChoice.css";
import { LIKENESSES, type Likeness, type SearchRequest } from "./searchRequest";
import { text } from "./text";
import { defaultLikeness } from "./useSession";

const LEARNED: Likeness[] = ["subject", "copy"];

export function LikenessChoice({ question }: { question: SearchRequest }) {
  const defaultValue = defaultLikeness.value ?? "subject";
  const current = LIKENESSES.find((name) => name === question.likeness) ?? defaultValue;

  // The server falls back on style only where it runs without the networks.
  const unlearned = defaultValue === "style";
  const options = LIKENESSES.filter((likeness) => !unlearned || !LEARNED.includes(likeness))
    .filter((likeness) => likeness !== "copy" || !question.like_tags?.length)
    .map((likeness) => ({
      name: text.likenesses[likeness].name,
      address: buildUrl(
        `#${visit.value.path}`,
        mergeQuery({ likeness: likeness === defaultValue ? undefined : likeness }),
      ),
      current: likeness === current,
    }));
  return (
    <div class="likeness">
      <small class="muted">{text.likeness}</small>
      <Switch label={text.likeness} options={options} />
      <small class="muted">
        {text.likenesses[current].description} {unlearned && text.modelsUnavailable}
      </small>
    </div>
  );
}
