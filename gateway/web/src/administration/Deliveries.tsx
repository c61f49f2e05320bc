import { call } from "../api/call";
import type { Schemas } from "../api/types";
import { QueryBoundary } from "../loading/QueryBoundary";
import { usePagedQuery } from "../api/useApiQuery";
import { formatDate } from "../messages/formats";
import { Dialog } from "../ui/Dialog";
import { LoadMoreButton } from "../ui/LoadMoreButton";
import { Badge, Row, Rows } from "../ui/Rows";
import { EmptyList } from "../ui/Section";
import { text } from "./text";

const TONES = { unspecified: "plain", pending: "plain", delivered: "good", failed: "bad" } as const;

export function Deliveries({ hook, onClose }: { hook: Schemas["Webhook"]; onClose: () => void }) {
  const labels = text.webhooks;
  const load = usePagedQuery({
    queryKey: ["deliveries", hook.id],
    queryFn: async (page_token) => {
      const reply = await call("ListWebhookDeliveries", { webhook: hook.id, page_token });
      return { items: reply.deliveries, next: reply.next_page_token };
    },
    getPollInterval: () => 5000,
  });

  const row = ({ id, type, state, create_time, attempts, status, error }: Schemas["Delivery"]) => (
    <Row
      key={id}
      name={formatDate(create_time, "short")}
      badge={<Badge tone={TONES[state]}>{labels.states[state]}</Badge>}
      details={[type, labels.tries(attempts), status > 0 && `HTTP ${status}`]}
      error={error}
    />
  );

  return (
    <Dialog title={labels.deliveries} shape="drawer" onClose={onClose}>
      <div class="section">
        <p class="muted">{hook.url}</p>
        <QueryBoundary load={load}>
          {(items) =>
            items.length ? (
              <Rows label={labels.deliveries}>{items.map(row)}</Rows>
            ) : (
              <EmptyList>{labels.noDeliveries}</EmptyList>
            )
          }
        </QueryBoundary>
        <LoadMoreButton onMore={load.loadMore} />
      </div>
    </Dialog>
  );
}
