import { useState } from "preact/hooks";

import { call } from "../api/call";
import type { Page, Schemas } from "../api/types";
import { QueryBoundary } from "../loading/QueryBoundary";
import { useAction } from "../ui/useAction";
import { usePagedQuery } from "../api/useApiQuery";
import { formatDate } from "../messages/formats";
import { text as sharedText } from "../messages/text";
import { getRegionName, getRegions } from "../reader/Regions";
import { Dialog } from "../ui/Dialog";
import { IconButton } from "../ui/IconButton";
import { LoadMoreButton } from "../ui/LoadMoreButton";
import { Row, Rows } from "../ui/Rows";
import { text } from "./text";
import { undoCorrection } from "./undoCorrection";

const CLOCK = "M12 4a8 8 0 1 0 0 16 8 8 0 0 0 0-16zm0 4v4l3 2";
const MAX_REGION_NAMES = 3;

interface Props {
  page: Page;
  onChange: (page: Page) => void;
}

/** Opens the list of everyone's corrections of the page, each with its own undo. */
export function History(props: Props) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <IconButton icon={CLOCK} label={text.history.title} onClick={() => setOpen(true)} />
      {open && (
        <Dialog title={text.history.title} onClose={() => setOpen(false)}>
          <CorrectionList {...props} />
        </Dialog>
      )}
    </>
  );
}

function CorrectionList({ page, onChange }: Props) {
  const [failure, setFailure] = useState<{ id: string; message?: string }>();
  const { busy, run } = useAction((message) => setFailure((last) => last && { ...last, message }));
  const list = usePagedQuery({
    queryKey: ["corrections", page.id],
    queryFn: async (page_token) => {
      const reply = await call("ListCorrections", { page: page.id, page_token });
      return { items: reply.corrections, next: reply.next_page_token };
    },
    refetchOn: page.revision,
  });

  async function undo(id: string) {
    setFailure({ id });
    onChange((await undoCorrection(page.id, id)).page);
  }

  return (
    <div class="stack" aria-live="polite">
      <QueryBoundary load={list}>
        {(items) =>
          items.length ? (
            <Rows label={text.history.title}>
              {items.map((correction) => (
                <Row
                  key={correction.id}
                  name={text.history.actions[correction.action]}
                  details={describeCorrection(correction, page)}
                  error={failure?.id === correction.id ? failure.message : undefined}
                >
                  <button
                    class="button small"
                    aria-disabled={busy}
                    onClick={() => run(() => undo(correction.id))}
                  >
                    {sharedText.undo}
                  </button>
                </Row>
              ))}
            </Rows>
          ) : (
            <p class="muted">{text.history.empty}</p>
          )
        }
      </QueryBoundary>
      <LoadMoreButton onMore={list.loadMore} />
    </div>
  );
}

function describeCorrection(correction: Schemas["CorrectionSummary"], page: Page): string[] {
  const { pictures, own, account, create_time } = correction;
  const names = getRegions(page)
    .filter(({ id }) => pictures.includes(id))
    .map((region) => getRegionName(page, region));
  const isNamed = names.length === pictures.length && names.length <= MAX_REGION_NAMES;
  return [
    isNamed ? names.join(", ") : text.history.regionCount(pictures.length),
    own ? text.history.you : account && text.history.colleague,
    formatDate(create_time, "short"),
  ];
}
