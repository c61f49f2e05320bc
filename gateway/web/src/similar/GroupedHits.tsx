import { EmptyState } from "../ui/EmptyState";
import type { HitGroups } from "./confidence";
import "./GroupedHits.css";
import { Hits } from "./Hits";
import { text } from "./text";
import type { MarkedSession } from "./useSession";

interface Props {
  label: string;
  groups: HitGroups;
  session: MarkedSession;
  busy: boolean;
}

/** The matches, or a notice that there is none, and then the uncertain hits on request. */
export function GroupedHits({ label, groups: { kind, matches, uncertain }, session, busy }: Props) {
  const messages = kind && text.confidence[kind];
  const showButton = uncertain.length > 0 && !session.showsUncertain && (
    <button class="button" onClick={session.showUncertain}>
      {text.showUncertain(uncertain.length)}
    </button>
  );
  return (
    <div class="grouped-hits" data-expanded={session.showsUncertain}>
      {messages && !matches.length ? (
        <EmptyState title={messages.none} detail={messages.noneDetail}>
          {showButton}
        </EmptyState>
      ) : (
        <>
          <Hits label={label} hits={matches} session={session} busy={busy} />
          {showButton}
        </>
      )}
      {messages && uncertain.length > 0 && session.showsUncertain && (
        <section class="uncertain-hits">
          <h2>{text.uncertain}</h2>
          <p class="muted">{messages.uncertainDetail}</p>
          <Hits label={text.uncertain} hits={uncertain} session={session} busy={busy} />
        </section>
      )}
    </div>
  );
}
