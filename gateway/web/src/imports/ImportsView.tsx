import { Forbidden } from "../account/Forbidden";
import { call } from "../api/call";
import { isCurator } from "../api/currentAccount";
import { QueryBoundary } from "../loading/QueryBoundary";
import { useAction } from "../ui/useAction";
import { usePagedQuery } from "../api/useApiQuery";
import { useTitle } from "../navigation/useTitle";
import { LoadMoreButton } from "../ui/LoadMoreButton";
import { DialogButton } from "../ui/DialogButton";
import { Rows } from "../ui/Rows";
import { EmptyList, Section } from "../ui/Section";
import type { FileSelection } from "../uploads/fileSelection";
import { DropTarget } from "../uploads/DropTarget";
import { FilePicker } from "../uploads/FilePicker";
import { AddressForm } from "./AddressForm";
import { ImportAnnotations } from "./ImportAnnotations";
import { isRunning, JobRow } from "./jobs";
import { previewFile } from "./preview";
import { text } from "./text";

export default function ImportsView() {
  useTitle(text.title);
  if (!isCurator()) return <Forbidden />;
  return (
    <div class="view sections imports">
      <div class="section">
        <h1>{text.title}</h1>
        <ImportMethods />
      </div>
      <History />
    </div>
  );
}

function ImportMethods() {
  const { busy, run } = useAction();
  const { ways } = text;

  function handleDrop({ files: [file] }: FileSelection) {
    if (file) run(() => previewFile(file));
  }

  return (
    <div class="import-methods" aria-busy={busy}>
      <Section {...ways.address}>
        <AddressForm />
      </Section>
      <Section {...ways.file}>
        <FilePicker label={busy ? text.sending : text.chooseFile} single onPick={handleDrop} />
      </Section>
      <Section {...ways.annotations}>
        <DialogButton label={text.annotations.title}>
          {(close) => <ImportAnnotations onClose={close} />}
        </DialogButton>
      </Section>
      <Section {...ways.harvest}>
        <a class="button" href="#/administration/sources">
          {text.sources.title}
        </a>
      </Section>
      <DropTarget label={text.drop} onDrop={handleDrop} />
    </div>
  );
}

function History() {
  const load = usePagedQuery({
    queryKey: ["imports"],
    queryFn: async (page_token) => {
      const { imports, next_page_token } = await call("ListImports", { page_token });
      return { items: imports, next: next_page_token };
    },
    getPollInterval: (jobs) => (jobs.some(isRunning) ? 1500 : undefined),
  });
  return (
    <Section title={text.history}>
      <QueryBoundary load={load}>
        {(items) =>
          items.length ? (
            <Rows label={text.history}>
              {items.map((job) => (
                <JobRow key={job.id} job={job} />
              ))}
            </Rows>
          ) : (
            <EmptyList>{text.noImports}</EmptyList>
          )
        }
      </QueryBoundary>
      <LoadMoreButton onMore={load.loadMore} />
    </Section>
  );
}
