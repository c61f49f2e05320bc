import { useRef } from "preact/hooks";

import type { Schemas } from "../api/types";
import { QueryBoundary } from "../loading/QueryBoundary";
import { useAction } from "../ui/useAction";
import { text as sharedText } from "../messages/text";
import { updateQuery } from "../navigation/visits";
import { Crop, Source } from "../pictures/PictureCard";
import { useResolvedTags } from "../pictures/useTagNames";
import type { ViewProps } from "../shell/area";
import { NoTags, TagsFrame, useTags } from "../tags/TagsFrame";
import { EmptyState } from "../ui/EmptyState";
import { Field, Options } from "../ui/Field";
import { useKeys } from "../ui/useKeys";
import "./ReviewView.css";
import { text } from "./text";
import { METHODS, useQueue, type Method, type Judgement } from "./useQueue";

type Suggestion = Schemas["Suggestion"];

const PREVIEW_COUNT = 8;

export default function ReviewView({ query }: ViewProps) {
  const load = useTags();
  const reference = query.get("tag");
  const resolved = useResolvedTags(reference ? [reference] : []);
  const pointed = useRef(false);
  const method = METHODS.find((name) => name === query.get("method")) ?? "regression";

  const choice = (name: string, label: string, names: Record<string, string>, selected: string) => (
    <Field label={label}>
      <select
        onPointerDown={() => (pointed.current = true)}
        onKeyDown={() => (pointed.current = false)}
        onChange={({ currentTarget }) => {
          updateQuery({ [name]: currentTarget.value }, { step: true });
          // Else the next Y or N would pick another option.
          if (pointed.current) currentTarget.blur();
        }}
      >
        <Options names={names} chosen={selected} />
      </select>
    </Field>
  );

  return (
    <TagsFrame part="review">
      <QueryBoundary load={load}>
        {(tags) => {
          // An old link has a name or a former name, which only the server can resolve.
          const linked = tags.find(({ id }) => id === reference || id === resolved.data?.[0]?.id);
          if (reference && !linked && !resolved.data)
            return <QueryBoundary load={resolved}>{() => null}</QueryBoundary>;
          // Only tags assigned directly to pictures are training data.
          const listed = tags.filter(
            (item) =>
              item === linked || item.levels.includes("picture") || item.levels.includes("object"),
          );
          const tag = (reference ? linked : listed[0])?.id;
          if (!listed.length && !reference) return <NoTags />;
          const available = Object.fromEntries(listed.map(({ id, name }) => [id, name]));
          return (
            <>
              <div class="review-choices">
                {choice("tag", text.tag, tag ? available : { "": "", ...available }, tag ?? "")}
                {choice("method", text.method, text.methods, method)}
              </div>
              {tag ? (
                <Queue key={`${method}/${tag}`} tag={tag} method={method} />
              ) : (
                <EmptyState title={text.missingTag} />
              )}
            </>
          );
        }}
      </QueryBoundary>
    </TagsFrame>
  );
}

function Queue({ tag, method }: { tag: string; method: Method }) {
  const { load, count, judge, undoLast } = useQueue(tag, method);
  const { busy, run } = useAction();
  const undo = undoLast && (() => run(undoLast));
  // A key that is held down must not judge pictures that nobody saw.
  const key = (judgement: Judgement) => (event: KeyboardEvent) =>
    event.repeat || busy || judge(judgement);
  useKeys({ y: key("accepted"), n: key("rejected"), s: key("skipped"), z: undo, "mod+z": undo });

  return (
    <div class="review">
      <QueryBoundary load={load}>
        {([first, ...rest]) =>
          first ? (
            <>
              <Question suggestion={first} onJudgement={judge} />
              <Crops
                title={text.next}
                pictures={rest.slice(0, PREVIEW_COUNT).map((s) => s.picture)}
              />
            </>
          ) : (
            <EmptyState title={text.done} detail={text.doneDescription} />
          )
        }
      </QueryBoundary>
      <footer class="row">
        <button class="button small" aria-disabled={busy || !undo} onClick={undo}>
          {sharedText.undo} <kbd>Z</kbd>
        </button>
        <small class="muted" role="status">
          {text.tally(count("accepted"), count("rejected"))}
        </small>
      </footer>
    </div>
  );
}

function Question(props: { suggestion: Suggestion; onJudgement: (judgement: Judgement) => void }) {
  const { name, picture, score, likely, rests_on } = props.suggestion;
  const answer = (judgement: Judgement, label: string, key: string) => (
    <button
      class={judgement === "accepted" ? "button primary" : "button"}
      aria-keyshortcuts={key}
      onClick={() => props.onJudgement(judgement)}
    >
      {label} <kbd aria-hidden="true">{key}</kbd>
    </button>
  );
  return (
    <>
      <div class="review-picture" aria-live="polite">
        <div class="mount">
          <Crop key={picture.id} picture={picture} size={800} />
        </div>
        <Source picture={picture} />
      </div>
      <section class="review-question">
        <div>
          <h2>{text.question(name)}</h2>
          <p class="muted">
            {text.chance(score)}. {!likely && text.unlikely}
          </p>
        </div>
        <div class="row">
          {answer("accepted", text.yes, "Y")}
          {answer("rejected", text.no, "N")}
          {answer("skipped", text.skip, "S")}
        </div>
        <Crops title={text.supportingPictures} pictures={rests_on} />
      </section>
    </>
  );
}

function Crops({ title, pictures }: { title: string; pictures: Schemas["Picture"][] }) {
  if (!pictures.length) return null;
  return (
    <div class="stack review-crops">
      <small class="muted">{title}</small>
      <ul aria-label={title}>
        {pictures.map((picture) => (
          <li key={picture.id} class="mount">
            {/* Uses the size of the main picture, which preloads the image. */}
            <Crop picture={picture} size={800} />
          </li>
        ))}
      </ul>
    </div>
  );
}
