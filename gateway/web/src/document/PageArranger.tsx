import { useRef, useState } from "preact/hooks";

import { call } from "../api/call";
import type { Page } from "../api/types";
import { useAction } from "../ui/useAction";
import { text as sharedText } from "../messages/text";
import { urls } from "../navigation/urls";
import { Field } from "../ui/Field";
import { FormDialog } from "../ui/FormDialog";
import { Grid } from "../ui/Grid";
import { Icon } from "../ui/Icon";
import { showNotice } from "../ui/notices";
import "./PageArranger.css";
import { getNextLabel } from "./foliation";
import { PageThumbnail } from "./PageGrid";
import { removePages } from "./pageRemoval";
import { text } from "./text";

interface Props {
  document: string;
  pages: Page[];
  onChange: () => void;
}

/** Pages are picked, and then moved, relabelled or removed together. */
export function PageArranger({ document, pages, onChange }: Props) {
  const [ids, setIds] = useState<ReadonlySet<string>>(new Set());
  const [labelling, setLabelling] = useState(false);
  const anchor = useRef(0);
  const { busy, run } = useAction();
  const words = text.arrange;
  const selection = pages.filter(({ id }) => ids.has(id));

  function pick(page: Page, index: number, through: boolean) {
    const ends = [index, through ? anchor.current : index];
    const span = pages.slice(Math.min(...ends), Math.max(...ends) + 1).map(({ id }) => id);
    const next = new Set([...ids, ...span]);
    if (!through && ids.has(page.id)) next.delete(page.id);
    anchor.current = index;
    setIds(next);
  }

  async function change(
    message: string,
    act: () => Promise<unknown>,
    undo: () => Promise<unknown>,
  ) {
    await act().finally(onChange);
    setIds(new Set());
    showNotice(message, async () => {
      await undo().finally(onChange);
      showNotice(sharedText.undone);
    });
  }

  async function forEachSelected(act: (page: string, index: number) => Promise<unknown>) {
    for (const [index, { id }] of selection.entries()) await act(id, index);
  }

  function order(moving: Page[], before?: string) {
    const send = (list: Page[], next?: string) => () =>
      call("OrderPages", { document, pages: list.map(({ id }) => id), before: next });
    const message = moving.length ? words.moved(moving.length) : words.sorted;
    run(() => change(message, send(moving, before), send(pages)));
  }

  function relabel(first: string) {
    const labels = [first];
    while (labels.length < selection.length) labels.push(getNextLabel(labels.at(-1) ?? ""));
    return change(
      words.relabelled(selection.length),
      () => forEachSelected((page, index) => call("UpdatePage", { page, label: labels[index] })),
      () =>
        forEachSelected((page, index) =>
          call("UpdatePage", {
            page,
            label: selection[index]?.label,
            labels: selection[index]?.labels,
          }),
        ),
    );
  }

  async function remove() {
    await removePages(selection);
    setIds(new Set());
  }

  const button = (label: string, onClick: () => void) => (
    <button class="button small" aria-disabled={busy} onClick={onClick}>
      {label}
    </button>
  );

  return (
    <>
      <div class="page-arranger" role="group" aria-label={words.title}>
        <p role="status">{selection.length ? words.picked(selection.length) : words.guide}</p>
        <div class="row">
          {selection.length ? (
            <>
              {button(words.relabel, () => setLabelling(true))}
              {button(words.toEnd, () => order(selection))}
              {button(words.remove, () => run(remove))}
              {button(words.none, () => setIds(new Set()))}
            </>
          ) : (
            <>
              {button(words.all, () => setIds(new Set(pages.map(({ id }) => id))))}
              {button(words.sort, () => order([]))}
            </>
          )}
          <a class="button small primary" href={urls.document(document)}>
            {words.done}
          </a>
        </div>
      </div>
      <Grid class="page-grid" label={text.tabs.pages} items={pages} busy={busy}>
        {(page, index) => (
          <div class="arranged">
            <button
              aria-label={words.page(page.label)}
              aria-pressed={ids.has(page.id)}
              onClick={({ shiftKey }) => pick(page, index, shiftKey)}
            >
              <PageThumbnail page={page} />
              <p>{page.label}</p>
            </button>
            {selection.length > 0 && !ids.has(page.id) && (
              <button
                class="move-here"
                aria-label={words.before(page.label)}
                title={words.before(page.label)}
                onClick={() => order(selection, page.id)}
              >
                <Icon name="M12 5v14m-5-5 5 5 5-5" />
              </button>
            )}
          </div>
        )}
      </Grid>
      {labelling && (
        <FormDialog
          title={words.relabel}
          submit={sharedText.save}
          onSubmit={(field) => relabel(field("label").trim())}
          onClose={() => setLabelling(false)}
        >
          <Field
            label={selection.length > 1 ? words.firstLabel : words.label}
            hint={selection.length > 1 ? words.countsOn : undefined}
          >
            <input name="label" defaultValue={selection[0]?.label} maxLength={1000} required />
          </Field>
        </FormDialog>
      )}
    </>
  );
}
