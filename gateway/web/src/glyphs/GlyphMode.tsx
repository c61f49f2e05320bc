import { call } from "../api/call";
import { canEdit } from "../api/currentAccount";
import type { Document } from "../api/types";
import { text as documents } from "../document/text";
import { QueryBoundary } from "../loading/QueryBoundary";
import { invalidateGroup } from "../api/queryClient";
import { useApiQuery } from "../api/useApiQuery";
import type { ReaderModeProps } from "../shell/area";
import { Choices } from "../ui/Choices";
import { Form } from "../ui/Form";
import { GlyphEditor } from "./GlyphEditor";
import "./GlyphMode.css";
import { PhraseSearch } from "./PhraseSearch";
import { text } from "./text";

export default function GlyphMode(props: ReaderModeProps) {
  const { document, page, query } = props;
  const cut = useApiQuery({
    queryKey: ["glyphs", page.id],
    queryFn: () => call("ListGlyphs", { page: page.id }),
    refetchOn: `${page.state} ${page.revision} ${document.writing} ${document.progress.pending}`,
  });
  if (document.writing === "unspecified") return <WritingChoice document={document} />;
  if (!query.has("cut") || !canEdit(page)) return <PhraseSearch {...props} cut={cut} />;
  return (
    <QueryBoundary load={cut}>
      {(glyphs) => <GlyphEditor key={page.id} {...props} cut={glyphs} load={cut} />}
    </QueryBoundary>
  );
}

function WritingChoice({ document }: { document: Document }) {
  async function choose(field: (name: string) => string) {
    const writing = field("writing") as Document["writing"];
    await call("UpdateDocument", { document: document.id, writing });
    invalidateGroup("contents");
  }

  const option = (writing: keyof typeof text.writings) => ({
    [writing]: { name: documents.writings[writing], description: text.writings[writing] },
  });
  const options = { ...option("horizontal-lr"), ...option("vertical-rl") };
  return (
    <section class="stack">
      <h2>{text.title}</h2>
      <p class="muted">{text.chooseWriting}</p>
      <Form submit={text.prepare} onSubmit={choose}>
        <Choices name="writing" legend={documents.writing} options={options} />
      </Form>
    </section>
  );
}
