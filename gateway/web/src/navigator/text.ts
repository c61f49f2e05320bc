import { formatPlural } from "../messages/formats";
import { defineMessages } from "../messages/language";

export const text = defineMessages(
  {
    title: "Tag navigator",
    guide: "Each tag that you pick narrows the pictures to those that have them all.",
    find: "Find a tag or a title",
    chosen: "Chosen",
    removeFilter: (filter: string) => `Take off the filter ${filter}`,
    levels: {
      document: "Tags of documents",
      page: "Tags of pages",
      picture: "Tags of pictures",
      object: "Tags of objects",
    },
    keywords: "Keywords from commentaries",
    documents: "Documents",
    museums: "Museums",
    more: (tags: number) => `${tags} more…`,
    nothing: "Nothing narrows these further.",
    unknown: "No tag, keyword or title has a word that begins so.",
    clear: "Clear",
    all: "All tags…",
    show: (pictures: number) => formatPlural(pictures, "Show # picture", "Show # pictures"),
    within: (pictures: number) =>
      formatPlural(pictures, "Search within # picture", "Search within # pictures"),
  },
  {
    it: {
      title: "Navigatore dei tag",
      guide: "Ogni tag che scegli restringe le immagini a quelle che li hanno tutti.",
      find: "Trova un tag o un titolo",
      chosen: "Scelti",
      removeFilter: (filter) => `Togli il filtro ${filter}`,
      levels: {
        document: "Tag dei documenti",
        page: "Tag delle pagine",
        picture: "Tag delle immagini",
        object: "Tag degli oggetti",
      },
      keywords: "Parole chiave dei commenti",
      documents: "Documenti",
      museums: "Musei",
      more: (tags) => `Altri ${tags}…`,
      nothing: "Nulla le restringe oltre.",
      unknown: "Nessun tag, parola chiave o titolo ha una parola che inizia così.",
      clear: "Azzera",
      all: "Tutti i tag…",
      show: (pictures) => formatPlural(pictures, "Mostra # immagine", "Mostra # immagini"),
      within: (pictures) => formatPlural(pictures, "Cerca in # immagine", "Cerca tra # immagini"),
    },
  },
);
