import type { Schemas } from "../api/types";
import { text as documents } from "../document/text";
import { formatPlural, formatQuoted } from "../messages/formats";
import { defineMessages } from "../messages/language";

export const text = defineMessages(
  {
    otherDetails: "Other details",
    visibility: "Who can see it",
    empty: "empty",
    difference: (field: string, value: string, sourceValue: string) =>
      `${field}: ${value} here, ${sourceValue} in the catalogue.`,
    edits: {
      title: "Curators wrote something else",
      description: "What a curator wrote stays. Everything else in these records is imported.",
      overwriteMeaning: "What curators wrote will be replaced, and cannot be brought back.",
      overwrite: "Replace it with the catalogue’s values",
      count: (records: number) =>
        formatPlural(
          records,
          "# record differs from what a curator wrote.",
          "# records differ from what curators wrote.",
        ),
      kept: (records: number) =>
        formatPlural(
          records,
          "In # record, what a curator wrote was kept. To take the catalogue’s value, edit the document’s details.",
          "In # records, what curators wrote was kept. To take the catalogue’s values, edit each document’s details.",
        ),
    },
    matches: {
      title: "The same objects, or others?",
      description:
        "These records share a name with a document that you have, but may not describe it.",
      choice: "What to do with them",
      resolutions: {
        "": "Leave them out",
        separate: "They are other objects: make new documents",
        update: "They are the same objects: update the documents",
      },
      identifier: (title: string) => `Has the same number as ${formatQuoted(title)}`,
      shelfmark: (title: string) => `Has the same shelfmark as ${formatQuoted(title)}`,
      sameTitle: (title: string) => `Has the same title as ${formatQuoted(title)}`,
      from: (source: string) => `which came from ${source}`,
    },
    form: {
      legend: "The catalogue says something else",
      accept: (field: string, value: string) => `${field}: use the catalogue’s, ${value}`,
      kind: "It holds",
      kindHint: "In a book, Drollery looks for the pictures on each page.",
    },
  },
  {
    it: {
      otherDetails: "Altri dettagli",
      visibility: "Chi può vederlo",
      empty: "vuoto",
      difference: (field, value, sourceValue) =>
        `${field}: ${value} qui, ${sourceValue} nel catalogo.`,
      edits: {
        title: "I curatori hanno scritto altro",
        description:
          "Ciò che un curatore ha scritto resta. Il resto di queste schede viene importato.",
        overwriteMeaning:
          "Ciò che i curatori hanno scritto verrà sostituito e non si potrà recuperare.",
        overwrite: "Sostituiscilo con i valori del catalogo",
        count: (records) =>
          formatPlural(
            records,
            "# scheda differisce da ciò che un curatore ha scritto.",
            "# schede differiscono da ciò che i curatori hanno scritto.",
          ),
        kept: (records) =>
          formatPlural(
            records,
            "In # scheda è rimasto ciò che un curatore ha scritto. Per usare il valore del catalogo, modifica i dettagli del documento.",
            "In # schede è rimasto ciò che i curatori hanno scritto. Per usare i valori del catalogo, modifica i dettagli di ogni documento.",
          ),
      },
      matches: {
        title: "Gli stessi oggetti o altri?",
        description:
          "Queste schede hanno un nome in comune con un tuo documento, ma potrebbero non descriverlo.",
        choice: "Che cosa farne",
        resolutions: {
          "": "Escludile",
          separate: "Sono altri oggetti: crea nuovi documenti",
          update: "Sono gli stessi oggetti: aggiorna i documenti",
        },
        identifier: (title) => `Ha lo stesso numero di ${formatQuoted(title)}`,
        shelfmark: (title) => `Ha la stessa segnatura di ${formatQuoted(title)}`,
        sameTitle: (title) => `Ha lo stesso titolo di ${formatQuoted(title)}`,
        from: (source) => `che proviene da ${source}`,
      },
      form: {
        legend: "Il catalogo dice altro",
        accept: (field, value) => `${field}: usa il valore del catalogo, ${value}`,
        kind: "Contiene",
        kindHint: "In un libro, Drollery cerca le immagini in ogni pagina.",
      },
    },
  },
);

export function getFieldLabel(field: string): string {
  const labels: Record<string, string> = {
    ...documents.details,
    title: documents.title,
    summary: documents.summary,
    rights: documents.rights,
    attribution: documents.credit,
    homepage: documents.homepage,
    direction: documents.direction,
    writing: documents.writing,
    published: text.visibility,
  };
  return labels[field] ?? text.otherDetails;
}

export function formatValue(field: string, value: string): string {
  const choices: Record<string, Record<string, string>> = {
    direction: documents.directions,
    writing: documents.writings,
    published: { true: documents.progress.published, false: documents.progress.private },
  };
  return value ? formatQuoted(choices[field]?.[value] ?? value) : text.empty;
}

export function describeConflict({ field, value, source_value }: Schemas["FieldConflict"]): string {
  return text.difference(
    getFieldLabel(field),
    formatValue(field, value),
    formatValue(field, source_value),
  );
}

export function describeMatch({ field, title, source_name }: Schemas["MatchConflict"]): string {
  const { identifier, shelfmark, sameTitle, from } = text.matches;
  const describe = { identifier, shelfmark }[field] ?? sameTitle;
  return `${describe(title)}${source_name && `, ${from(source_name)}`}.`;
}
