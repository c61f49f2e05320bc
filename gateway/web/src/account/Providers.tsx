import { call } from "../api/call";
import { useAction } from "../ui/useAction";
import { useApiQuery } from "../api/useApiQuery";

interface Props {
  label: (provider: string) => string;
  invitation?: string;
  hint?: string;
}

export function useProviders() {
  return useApiQuery({
    queryKey: ["providers"],
    queryFn: async () => (await call("ListProviders")).providers,
  });
}

/** A button for each OpenID Connect provider, which sends the browser there. */
export function Providers({ label, invitation, hint }: Props) {
  const providers = useProviders().data ?? [];
  const { busy, run } = useAction();

  async function redirectToProvider(provider: string) {
    location.assign((await call("StartSignIn", { provider, invitation })).url);
  }

  if (!providers.length) return null;
  return (
    <div class="providers">
      {providers.map((provider) => (
        <button
          key={provider}
          class="button"
          aria-disabled={busy}
          onClick={() => run(() => redirectToProvider(provider))}
        >
          {label(provider)}
        </button>
      ))}
      {hint && <small class="muted">{hint}</small>}
    </div>
  );
}
