import { Forbidden } from "../account/Forbidden";
import { call } from "../api/call";
import { hasRole, currentAccount } from "../api/currentAccount";
import { Sources } from "../imports/Sources";
import { QueryBoundary } from "../loading/QueryBoundary";
import { useApiQuery } from "../api/useApiQuery";
import { text as sharedText } from "../messages/text";
import { buildUrl } from "../navigation/urlPatterns";
import { useTitle } from "../navigation/useTitle";
import type { ViewProps } from "../shell/area";
import { NotFoundView } from "../shell/NotFoundView";
import { EmptyState } from "../ui/EmptyState";
import "./administration.css";
import { titleText } from "./area";
import { Health } from "./Health";
import { Keys } from "./Keys";
import { Members } from "./Members";
import { Museums } from "./Museums";
import { text } from "./text";
import { Webhooks } from "./Webhooks";

/** An `ownOnly` part acts on the caller's museum, so it is hidden for other museums. */
const PARTS = [
  { name: "members", role: "administrator", Part: Members, ownOnly: false },
  { name: "keys", role: "administrator", Part: Keys, ownOnly: false },
  { name: "sources", role: "curator", Part: Sources, ownOnly: true },
  { name: "webhooks", role: "administrator", Part: Webhooks, ownOnly: true },
  { name: "health", role: "curator", Part: Health, ownOnly: true },
  { name: "museums", role: "operator", Part: Museums, ownOnly: false },
] as const;

export default function AdministrationView({ part, query }: ViewProps & { part?: string }) {
  const available = PARTS.filter(({ role }) => hasRole(role));
  const shown = part ? PARTS.find(({ name }) => name === part) : (available[0] ?? PARTS[0]);
  const ownMuseum = currentAccount.value?.museum ?? "";
  const museumId = query.get("museum") || ownMuseum;
  const isOtherMuseum = museumId !== ownMuseum;
  const load = useApiQuery({
    queryKey: ["administered", museumId],
    queryFn: async () =>
      museumId ? call("GetMuseum", { museum: museumId }) : { id: "", name: "" },
  });
  useTitle(shown && `${text.parts[shown.name]} · ${titleText.title}`);
  if (!shown) return <NotFoundView title={sharedText.problems.notFound} />;
  if (!hasRole(isOtherMuseum ? "operator" : shown.role)) return <Forbidden />;
  return (
    <div class="view administration">
      <h1>
        {titleText.title}{" "}
        <span class="muted" dir="auto">
          {load.data?.name}
        </span>
      </h1>
      <nav aria-label={titleText.title}>
        {available.map(({ name }) => (
          <a
            key={name}
            href={buildUrl(`#/administration/${name}`, { museum: isOtherMuseum ? museumId : "" })}
            aria-current={name === shown.name && "page"}
          >
            {text.parts[name]}
          </a>
        ))}
      </nav>
      <div class="sections">
        <QueryBoundary load={load}>
          {(museum) =>
            isOtherMuseum && shown.ownOnly ? (
              <EmptyState title={text.ownOnly(museum.name)}>
                <a class="button" href={`#/administration/${shown.name}`}>
                  {text.toOwnMuseum}
                </a>
              </EmptyState>
            ) : (
              <shown.Part key={museum.id} query={query} museum={museum} onRename={load.refetch} />
            )
          }
        </QueryBoundary>
      </div>
    </div>
  );
}
