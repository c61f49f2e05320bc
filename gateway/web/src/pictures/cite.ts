import { getCropUrl } from "../api/iiif";
import type { Picture } from "../api/types";
import { localizeText } from "../messages/formats";
import { showNotice } from "../ui/notices";
import { text } from "./text";

const CROP_SIZE = 1000;

/** Copies a picture's citation. Pasted as rich text, it brings the crop along. */
export async function copyCitation(picture: Picture): Promise<void> {
  const citation = formatCitation(picture);
  const crop = new URL(getCropUrl(picture, CROP_SIZE), location.href).href;
  const plain = `${citation}\n${text.image(crop)}`;
  try {
    // Safari allows clipboard writes only during the click, so the item holds a promise.
    const item = new ClipboardItem({
      "text/plain": new Blob([plain], { type: "text/plain" }),
      "text/html": createFigure(citation, crop),
    });
    await navigator.clipboard.write([item]);
    showNotice(text.cited(citation));
  } catch {
    // A site without HTTPS has no clipboard.
    prompt(text.copyByHand, plain);
  }
}

function formatCitation(picture: Picture): string {
  const { document_title: title, page_label: label } = picture;
  const isFolio = /^\d+ ?[rv]$/.test(label);
  const sourceParts = [
    title,
    picture.details.shelfmark,
    isFolio ? text.folio(label) : text.page(label),
  ];
  const address = new URL(`/cite/${picture.page}/${picture.id}`, location.href).href;
  return [
    sourceParts.filter(Boolean).join(", "),
    localizeText(picture.attribution),
    picture.rights,
    address,
  ]
    .filter(Boolean)
    .map((part) => part.replace(/\.$/, ""))
    .join(". ");
}

async function createFigure(citation: string, crop: string): Promise<Blob> {
  const [figure, image] = [document.createElement("p"), new Image()];
  // The image is embedded, because a word processor cannot authenticate to fetch it.
  image.src = await readDataUrl(await (await fetch(crop)).blob());
  figure.append(image, document.createElement("br"), citation);
  return new Blob([figure.outerHTML], { type: "text/html" });
}

function readDataUrl(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = reject;
    reader.readAsDataURL(blob);
  });
}
