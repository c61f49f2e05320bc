import { CopyField } from "../account/CopyField";
import { useProviders } from "../account/Providers";
import { hasRole } from "../api/currentAccount";
import { QueryBoundary } from "../loading/QueryBoundary";
import { Row, Rows } from "../ui/Rows";
import { EmptyList, Section } from "../ui/Section";
import { text } from "./text";

/** Providers are settings of the installation, so that their secrets never pass through here. */
export function ProviderList() {
  const labels = text.providers;
  return (
    <Section title={labels.title} description={labels.description}>
      <QueryBoundary load={useProviders()}>
        {(providers) =>
          providers.length ? (
            <Rows label={labels.title}>
              {providers.map((name) => (
                <Row key={name} name={name} details={["OpenID Connect"]} />
              ))}
            </Rows>
          ) : (
            <EmptyList>{labels.none}</EmptyList>
          )
        }
      </QueryBoundary>
      {hasRole("operator") && (
        <CopyField label={labels.callback} value={`${location.origin}/oidc/callback`} />
      )}
    </Section>
  );
}
