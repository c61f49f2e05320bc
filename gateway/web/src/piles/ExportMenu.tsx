import { getRpcUrl } from "../api/call";
import type { Request } from "../api/types";
import { Menu } from "../ui/Menu";
import { text } from "./text";

const FORMATS = ["csv", "crops", "annotations", "coco"] as const;

export function ExportMenu(what: Request<"Export">) {
  return (
    <Menu icon="download" label={text.export}>
      {FORMATS.map((format) => (
        <a key={format} href={getRpcUrl("Export", { ...what, format })} download>
          {text.formats[format]}
        </a>
      ))}
      {!what.pile && !what.documents?.length && <p class="menu-note">{text.ownMuseum}</p>}
    </Menu>
  );
}
