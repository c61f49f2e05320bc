import { formatPlural, formatQuoted } from "../messages/formats";
import { defineMessages } from "../messages/language";

export const text = defineMessages(
  {
    kinds: {
      unspecified: "Picture",
      picture: "Picture",
      initial: "Initial",
      ornament: "Ornament",
      object: "Object",
      text: "Text",
    },
    name: (kind: string, document: string, page: string) =>
      `${kind} on page ${page} of ${document}`,
    source: (document: string, page: string) => `Go to page ${page} of ${document}`,
    findLike: (picture: string) => `Find those like it: ${picture}`,
    count: (pictures: number) => formatPlural(pictures, "# picture", "# pictures"),
    cite: "Copy the citation",
    cited: (citation: string) => `Copied, with the picture: ${citation}`,
    copyByHand: "Copy the citation from here:",
    folio: (label: string) => `fol. ${label}`,
    page: (label: string) => `p. ${label}`,
    image: (address: string) => `Image: ${address}`,
    tags: "Tags",
    history: "History",
    doubt: "If it is uncertain, say why",
    favourite: "Favourite",
    add: "Add",
    apply: "Apply",
    tagName: "Tag name",
    many: { give: "Give them all a tag", take: "Take a tag off them all" },
    addTag: "Add a tag",
    inherited: "Inherited from what it lies in",
    removeTag: (tag: string) => `Remove the tag ${tag}`,
    missingTag: "Deleted or private tag",
    keyword: (word: string) => `${word} (keyword)`,
    keywords: {
      title: "Keywords",
      origin: "Picked automatically from the commentary.",
      guide: "Picked automatically from the commentary. They are not tags until you accept them.",
      accept: (word: string) => `Accept ${word} as a tag of the page`,
      dismiss: (word: string) => `Dismiss the keyword ${word}`,
      dismissed: (word: string) => `Dismissed ${formatQuoted(word)}.`,
      gone: (word: string) => `${formatQuoted(word)} was no longer a keyword of this page.`,
    },
    effects: {
      none: "Nothing changed.",
      unknown: (tags: string[]) => `There is no tag ${formatQuoted(...tags)}.`,
      keywordHidden: "It is no longer a keyword of this page.",
      overruled: (count: number) =>
        `Left out ${formatPlural(count, "# picture", "# pictures")} from which a curator took the tag off.`,
      unavailable: (count: number) =>
        `Left out ${formatPlural(count, "# picture", "# pictures")}: another museum’s, or deleted.`,
      alreadyUndone: "That had been undone already.",
      undoneWithoutEffect: "Undone, but everything stays as it was.",
      keptByOthers: (count: number) =>
        `Because of other changes, ${formatPlural(count, "# stays as it was", "# stay as they were")}.`,
      one: {
        added: (_: number, tags: string[]) => `Tagged with ${formatQuoted(...tags)}.`,
        removed: (_: number, tags: string[]) => `Removed ${formatQuoted(...tags)}.`,
        doubt: () => "Changed whether, or why, the tag is uncertain.",
        present: (_: number, tags: string[]) => `It had ${formatQuoted(...tags)} already.`,
        absent: (_: number, tags: string[]) => `It did not have ${formatQuoted(...tags)}.`,
        inherited: () => "It still inherits the tag from what it lies in.",
      },
      many: {
        added: (count: number, tags: string[]) =>
          `Tagged ${formatPlural(count, "# picture", "# pictures")} with ${formatQuoted(...tags)}.`,
        removed: (count: number, tags: string[]) =>
          `Removed ${formatQuoted(...tags)} from ${formatPlural(count, "# picture", "# pictures")}.`,
        doubt: (count: number) =>
          `The tag is no longer uncertain on ${formatPlural(count, "# picture", "# pictures")}.`,
        present: (count: number, tags: string[]) =>
          `${formatPlural(count, "# picture", "# pictures")} had ${formatQuoted(...tags)} already.`,
        absent: (count: number, tags: string[]) =>
          `${formatPlural(count, "# picture", "# pictures")} did not have ${formatQuoted(...tags)}.`,
        inherited: (count: number) =>
          formatPlural(
            count,
            "# picture still inherits the tag from what it lies in.",
            "# pictures still inherit the tag from what they lie in.",
          ),
      },
    },
  },
  {
    it: {
      kinds: {
        unspecified: "Immagine",
        picture: "Immagine",
        initial: "Iniziale",
        ornament: "Ornamento",
        object: "Oggetto",
        text: "Testo",
      },
      name: (kind, document, page) => `${kind} a pagina ${page} di ${document}`,
      source: (document, page) => `Vai a pagina ${page} di ${document}`,
      findLike: (picture) => `Trova le simili: ${picture}`,
      count: (pictures) => formatPlural(pictures, "# immagine", "# immagini"),
      cite: "Copia la citazione",
      cited: (citation) => `Copiata, con l’immagine: ${citation}`,
      copyByHand: "Copia la citazione da qui:",
      folio: (label) => `c. ${label}`,
      page: (label) => `p. ${label}`,
      image: (address) => `Immagine: ${address}`,
      tags: "Tag",
      history: "Cronologia",
      doubt: "Se è incerto, spiega perché",
      favourite: "Preferita",
      add: "Aggiungi",
      apply: "Applica",
      tagName: "Nome del tag",
      many: { give: "Assegna un tag a tutte", take: "Togli un tag a tutte" },
      addTag: "Aggiungi un tag",
      inherited: "Ereditato da ciò che lo contiene",
      removeTag: (tag) => `Rimuovi il tag ${tag}`,
      missingTag: "Tag eliminato o privato",
      keyword: (word) => `${word} (parola chiave)`,
      keywords: {
        title: "Parole chiave",
        origin: "Tratte automaticamente dal commento.",
        guide: "Tratte automaticamente dal commento. Non sono tag finché non le accetti.",
        accept: (word) => `Accetta ${word} come tag della pagina`,
        dismiss: (word) => `Scarta la parola chiave ${word}`,
        dismissed: (word) => `Scartata ${formatQuoted(word)}.`,
        gone: (word) => `${formatQuoted(word)} non era più una parola chiave di questa pagina.`,
      },
      effects: {
        none: "Nulla è cambiato.",
        unknown: (tags) => `Il tag ${formatQuoted(...tags)} non esiste.`,
        keywordHidden: "Non è più una parola chiave di questa pagina.",
        overruled: (count) =>
          `${formatPlural(count, "Esclusa # immagine", "Escluse # immagini")} a cui un curatore ha tolto il tag.`,
        unavailable: (count) =>
          formatPlural(
            count,
            "Esclusa # immagine: di un altro museo, o eliminata.",
            "Escluse # immagini: di altri musei, o eliminate.",
          ),
        alreadyUndone: "L’operazione era già stata annullata.",
        undoneWithoutEffect: "Operazione annullata, ma tutto resta com’era.",
        keptByOthers: (count) =>
          `Per via di altre modifiche, ${formatPlural(count, "# resta com’era", "# restano com’erano")}.`,
        one: {
          added: (_, tags) => `Aggiunto il tag ${formatQuoted(...tags)}.`,
          removed: (_, tags) => `Rimosso il tag ${formatQuoted(...tags)}.`,
          doubt: () => "Modificata l’incertezza del tag.",
          present: (_, tags) => `Aveva già ${formatQuoted(...tags)}.`,
          absent: (_, tags) => `Non aveva ${formatQuoted(...tags)}.`,
          inherited: () => "Eredita ancora il tag da ciò che la contiene.",
        },
        many: {
          added: (count, tags) =>
            `Aggiunto ${formatQuoted(...tags)} a ${formatPlural(count, "# immagine", "# immagini")}.`,
          removed: (count, tags) =>
            `Rimosso ${formatQuoted(...tags)} da ${formatPlural(count, "# immagine", "# immagini")}.`,
          doubt: (count) =>
            `Il tag non è più incerto su ${formatPlural(count, "# immagine", "# immagini")}.`,
          present: (count, tags) =>
            `${formatPlural(count, "# immagine aveva", "# immagini avevano")} già ${formatQuoted(...tags)}.`,
          absent: (count, tags) =>
            `${formatPlural(count, "# immagine non aveva", "# immagini non avevano")} ${formatQuoted(...tags)}.`,
          inherited: (count) =>
            formatPlural(
              count,
              "# immagine eredita ancora il tag da ciò che la contiene.",
              "# immagini ereditano ancora il tag da ciò che le contiene.",
            ),
        },
      },
    },
  },
);
