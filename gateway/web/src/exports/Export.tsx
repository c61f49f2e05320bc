import { CopyField } from "../account/CopyField";
import { getRpcUrl } from "../api/call";
import { isSignedIn, currentAccount } from "../api/currentAccount";
import type { Document } from "../api/types";
import { Dialog } from "../ui/Dialog";
import { Icon } from "../ui/Icon";
import { Row, Rows } from "../ui/Rows";
import { text } from "./text";

const FORMATS = ["csv", "annotations", "coco", "crops"] as const;

interface Props {
  document?: Document;
  onClose: () => void;
}

/** The files and the IIIF address of a document, or else of the whole museum. */
export function Export({ document, onClose }: Props) {
  const iiif = document
    ? getRpcUrl("GetManifest", { document: document.id })
    : getRpcUrl("GetCollection", { museum: currentAccount.value?.museum ?? "" });
  const audience = document ? (document.published ? "published" : "private") : "museum";

  const row = (format: (typeof FORMATS)[number]) => {
    const { name, description } = text.formats[format];
    const href = getRpcUrl("Export", { format, documents: document && [document.id] });
    return (
      <Row key={format} name={name} details={[description]}>
        <a
          class="icon-button"
          href={href}
          download
          aria-label={text.download(name)}
          title={text.download(name)}
        >
          <Icon name="download" />
        </a>
      </Row>
    );
  };

  return (
    <Dialog title={document ? text.title : text.everything} onClose={onClose}>
      <div class="form">
        {isSignedIn() ? <Rows label={text.files}>{FORMATS.map(row)}</Rows> : <p>{text.signIn}</p>}
        <div class="stack">
          <CopyField
            label={document ? text.manifest : text.collection}
            value={location.origin + iiif}
          />
          <small class="muted">{text.audiences[audience]}</small>
        </div>
      </div>
    </Dialog>
  );
}
