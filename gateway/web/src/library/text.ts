import { formatPlural, formatQuoted } from "../messages/formats";
import { defineMessages } from "../messages/language";

export const text = defineMessages(
  {
    title: "Library",
    newDocument: "New document",
    import: "Import",
    drop: "Drop scans to make a new document",
    empty: "Begin with a book",
    firstStep:
      "Drop a folder of scans, a PDF or a ZIP here, or paste a IIIF address. Drollery finds the pictures on every page.",
    nothingPublished: "Nothing is published yet",
    signInToSee: "If you work on this collection, sign in to see its private documents.",
    kind: "What does it hold?",
    kinds: {
      book: {
        name: "Pages of a book",
        description: "Drollery finds the pictures on each page.",
      },
      pictures: {
        name: "Loose pictures",
        description: "Each image is one picture.",
      },
    },
    filesToAdd: (files: number) =>
      formatPlural(files, "# file will be added.", "# files will be added."),
    create: "Create",
    chooseFiles: "Choose files",
    chooseFolder: "Choose a folder",
    formats: "Images, PDFs or ZIPs. You can also add them later.",
    filter: "Title, shelfmark or place",
    noMatch: "No document has these words",
    deleted: "Deleted documents",
    deletedDescription: "For 30 days, a document can come back with its corrections and its tags.",
    noneDeleted: "Nothing has been deleted",
    erase: "Erase",
    confirmErase: (title: string) => `Erase ${formatQuoted(title)} now?`,
    eraseDescription: "Its scans and pictures go for good.",
    restore: "Restore",
    restored: (title: string) => `${formatQuoted(title)} is back in the library.`,
  },
  {
    it: {
      title: "Biblioteca",
      newDocument: "Nuovo documento",
      import: "Importa",
      drop: "Rilascia le scansioni per creare un documento",
      empty: "Comincia da un libro",
      firstStep:
        "Trascina qui una cartella di scansioni, un PDF o uno ZIP, oppure incolla un indirizzo IIIF. Drollery trova le immagini in ogni pagina.",
      nothingPublished: "Non è ancora stato pubblicato nulla",
      signInToSee: "Se lavori a questa collezione, accedi per vederne i documenti privati.",
      kind: "Che cosa contiene?",
      kinds: {
        book: {
          name: "Pagine di un libro",
          description: "Drollery trova le immagini in ogni pagina.",
        },
        pictures: {
          name: "Immagini sciolte",
          description: "Ogni file è una singola immagine.",
        },
      },
      filesToAdd: (files) =>
        formatPlural(files, "Verrà aggiunto # file.", "Verranno aggiunti # file."),
      create: "Crea",
      chooseFiles: "Scegli i file",
      chooseFolder: "Scegli una cartella",
      formats: "Immagini, PDF o ZIP. Puoi anche aggiungerli più tardi.",
      filter: "Titolo, segnatura o luogo",
      noMatch: "Nessun documento contiene queste parole",
      deleted: "Documenti eliminati",
      deletedDescription: "Per 30 giorni un documento può tornare, con correzioni e tag.",
      noneDeleted: "Non è stato eliminato nulla",
      erase: "Cancella",
      confirmErase: (title) => `Cancellare subito ${formatQuoted(title)}?`,
      eraseDescription: "Le sue scansioni e immagini spariranno per sempre.",
      restore: "Ripristina",
      restored: (title) => `${formatQuoted(title)} è di nuovo in biblioteca.`,
    },
  },
);
