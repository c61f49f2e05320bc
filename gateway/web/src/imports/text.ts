import { formatNumber, formatPlural } from "../messages/formats";
import { defineMessages } from "../messages/language";

export const text = defineMessages(
  {
    title: "Imports",
    address: "IIIF address",
    pasteAddress: "Paste a IIIF address",
    look: "Preview",
    chooseFile: "Choose a file",
    sending: "Sending…",
    drop: "Drop a catalogue to preview it",
    ways: {
      address: {
        title: "From another library",
        description:
          "A IIIF manifest or collection, or a LIDO or METS record. Drollery fetches its pages.",
      },
      file: {
        title: "From a catalogue file",
        description:
          "A CSV table, or a IIIF, LIDO or METS file. You see what it would change before it does.",
      },
      annotations: {
        title: "From another tool",
        description:
          "Regions and tags as Web Annotations or COCO, for pages that are here already.",
      },
      harvest: {
        title: "Again and again",
        description: "Harvest a repository by OAI-PMH, or follow a IIIF collection as it changes.",
      },
    },
    history: "So far",
    erasedImport: "An import whose documents were erased",
    noImports: "Nothing has been imported yet.",
    states: {
      unspecified: "",
      running: "Running",
      done: "Done",
      failed: "Ended with failures",
      cancelled: "Cancelled",
    },
    progress: "Progress of the import",
    records: (done: number, all: number) =>
      `${formatNumber(done)} of ${formatPlural(all, "# record", "# records")}`,
    pages: (done: number, all: number) =>
      `${formatNumber(done)} of ${formatPlural(all, "# page", "# pages")} fetched`,
    failed: (items: number) => `${formatNumber(items)} failed`,
    kind: "New documents hold",
    formatDefault: "What the format suggests",
    limit: "Most records",
    limitHint: "If empty, all of a file, or 10,000 from an address.",
    preview: {
      title: "Before importing",
      start: "Import",
      fresh: (records: number) => formatPlural(records, "# record is new.", "# records are new."),
      known: (records: number) =>
        formatPlural(records, "# record updates what you have.", "# records update what you have."),
      failing: (records: number) =>
        formatPlural(records, "# record cannot be imported.", "# records cannot be imported."),
      links: (links: number) =>
        formatPlural(
          links,
          "# more manifest or list will be read.",
          "# more manifests or lists will be read.",
        ),
      unchanged: "Nothing has been changed yet.",
      problems: "What would be passed over",
      records: "Records",
      first: (records: number) => `The first ${formatNumber(records)} records`,
      empty: "It holds no records.",
      effects: {
        fresh: "New",
        known: "Update",
        deleted: "Deleted at its source",
        failing: "Left out",
      },
    },
    columns: {
      title: "Columns",
      description:
        "Drollery guessed these from the headings. The records below follow your changes.",
      none: "No column",
      identifier: "Identifier",
      image: "Address of the image",
      file: "Name of the picture’s file",
      document: "Those files are in",
      anyDocument: "Any document",
    },
    job: {
      cancel: "Cancel the import",
      retry: "Retry what failed",
      resume: "Go on",
      limited: "It stopped at its limit of records. Import again with a higher one for the rest.",
      waits: (time: string) => `It is waiting for the other server, until ${time}.`,
      documents: "Documents",
      firstDocuments: (documents: number) => `The first ${formatNumber(documents)} documents`,
    },
    items: {
      title: "Pages and records",
      show: "Show",
      none: "There are none of these.",
      erased: "Its document was erased.",
      states: {
        unspecified: "All",
        waiting: "Waiting",
        done: "Done",
        failed: "Failed",
        skipped: "Skipped",
      },
      kinds: {
        unspecified: "",
        list: "List",
        page: "Page",
        record: "Record",
        manifest: "Manifest",
      },
    },
    annotations: {
      title: "Import regions and tags",
      hint: "Web Annotations or COCO. What a page has already is not added again. Undo takes back the tags; regions are undone page by page, in the editor.",
      done: (regions: number, tags: number) =>
        `Imported ${formatPlural(regions, "# region", "# regions")} and ${formatPlural(tags, "# tag", "# tags")}.`,
      unmatchedPages: (annotations: number) =>
        formatPlural(
          annotations,
          "# annotation is no region or tag.",
          "# annotations are no regions or tags.",
        ),
    },
    sources: {
      title: "Sources",
      description: "Catalogues that Drollery reads again, to take in what has changed.",
      add: "New source",
      submit: "Add and harvest",
      none: "No catalogue is being followed.",
      url: "Address",
      urlHint: "An OAI-PMH repository, or a IIIF collection or manifest.",
      format: "OAI-PMH format",
      formatHint: "Such as oai_dc, lido or mets. Leave it empty for IIIF.",
      set: "OAI-PMH set",
      setHint: "If empty, the whole repository.",
      when: "Harvest",
      every: (hours: number) => {
        if (!hours) return "Only when asked";
        return hours % 24
          ? formatPlural(hours, "Every hour", "Every # hours")
          : formatPlural(hours / 24, "Every day", "Every # days");
      },
      next: (time: string) => `next ${time}`,
      latest: "Latest harvest",
      harvest: "Harvest now",
      confirmDelete: "Delete this source?",
      deleteDescription: "It is harvested no more. Its documents stay.",
    },
  },
  {
    it: {
      title: "Importazioni",
      address: "Indirizzo IIIF",
      pasteAddress: "Incolla un indirizzo IIIF",
      look: "Anteprima",
      chooseFile: "Scegli un file",
      sending: "Invio…",
      drop: "Rilascia un catalogo per vederne l’anteprima",
      ways: {
        address: {
          title: "Da un’altra biblioteca",
          description:
            "Un manifest o una collezione IIIF, o una scheda LIDO o METS. Drollery ne scarica le pagine.",
        },
        file: {
          title: "Da un file di catalogo",
          description:
            "Una tabella CSV o un file IIIF, LIDO o METS. Vedi prima che cosa cambierebbe.",
        },
        annotations: {
          title: "Da un altro strumento",
          description: "Regioni e tag in formato Web Annotation o COCO, per pagine già presenti.",
        },
        harvest: {
          title: "Periodicamente",
          description:
            "Raccogli un archivio tramite OAI-PMH o segui le modifiche di una collezione IIIF.",
        },
      },
      history: "Finora",
      erasedImport: "Un’importazione i cui documenti sono stati cancellati",
      noImports: "Non è ancora stato importato nulla.",
      states: {
        unspecified: "",
        running: "In corso",
        done: "Conclusa",
        failed: "Conclusa con errori",
        cancelled: "Interrotta",
      },
      progress: "Avanzamento dell’importazione",
      records: (done, all) =>
        `${formatPlural(done, "# scheda", "# schede")} su ${formatNumber(all)}`,
      pages: (done, all) =>
        `${formatPlural(done, "# pagina scaricata", "# pagine scaricate")} su ${formatNumber(all)}`,
      failed: (items) => formatPlural(items, "# errore", "# errori"),
      kind: "I nuovi documenti contengono",
      formatDefault: "Secondo il formato",
      limit: "Massimo di schede",
      limitHint: "Se vuoto, tutto il file o 10.000 da un indirizzo.",
      preview: {
        title: "Prima di importare",
        start: "Importa",
        fresh: (records) => formatPlural(records, "# scheda è nuova.", "# schede sono nuove."),
        known: (records) =>
          formatPlural(
            records,
            "# scheda aggiorna ciò che hai.",
            "# schede aggiornano ciò che hai.",
          ),
        failing: (records) =>
          formatPlural(
            records,
            "# scheda non può essere importata.",
            "# schede non possono essere importate.",
          ),
        links: (links) =>
          formatPlural(
            links,
            "Verrà letto # altro manifest o elenco.",
            "Verranno letti altri # manifest o elenchi.",
          ),
        unchanged: "Non è ancora stato modificato nulla.",
        problems: "Che cosa verrebbe tralasciato",
        records: "Schede",
        first: (records) => `Le prime ${formatNumber(records)} schede`,
        empty: "Non contiene schede.",
        effects: {
          fresh: "Nuova",
          known: "Aggiornamento",
          deleted: "Eliminata alla fonte",
          failing: "Esclusa",
        },
      },
      columns: {
        title: "Colonne",
        description:
          "Drollery le ha dedotte dalle intestazioni. Le schede qui sotto seguono le tue modifiche.",
        none: "Nessuna colonna",
        identifier: "Identificativo",
        image: "Indirizzo dell’immagine",
        file: "Nome del file",
        document: "Quei file sono in",
        anyDocument: "Qualsiasi documento",
      },
      job: {
        cancel: "Interrompi l’importazione",
        retry: "Riprova ciò che è fallito",
        resume: "Riprendi",
        limited:
          "Si è fermata al limite di schede. Per le altre, importa di nuovo con un limite più alto.",
        waits: (time) => `In attesa dell’altro server. Riprende: ${time}.`,
        documents: "Documenti",
        firstDocuments: (documents) => `I primi ${formatNumber(documents)} documenti`,
      },
      items: {
        title: "Pagine e schede",
        show: "Mostra",
        none: "Non ce ne sono.",
        erased: "Il suo documento è stato cancellato definitivamente.",
        states: {
          unspecified: "Tutte",
          waiting: "In attesa",
          done: "Fatto",
          failed: "Errore",
          skipped: "Saltato",
        },
        kinds: {
          unspecified: "",
          list: "Elenco",
          page: "Pagina",
          record: "Scheda",
          manifest: "Manifest",
        },
      },
      annotations: {
        title: "Importa regioni e tag",
        hint: "Web Annotation o COCO. Ciò che una pagina ha già non viene aggiunto di nuovo. «Annulla» ritira i tag; le regioni si annullano pagina per pagina, nell’editor.",
        done: (regions, tags) =>
          `Importazione conclusa: ${formatPlural(regions, "# regione", "# regioni")} e ${formatNumber(tags)} tag.`,
        unmatchedPages: (annotations) =>
          formatPlural(
            annotations,
            "# annotazione non è una regione né un tag.",
            "# annotazioni non sono regioni né tag.",
          ),
      },
      sources: {
        title: "Fonti",
        description: "Cataloghi che Drollery rilegge, per acquisire ciò che è cambiato.",
        add: "Nuova fonte",
        submit: "Aggiungi e raccogli",
        none: "Non stai seguendo alcun catalogo.",
        url: "Indirizzo",
        urlHint: "Un archivio OAI-PMH, o una collezione o un manifest IIIF.",
        format: "Formato OAI-PMH",
        formatHint: "Ad esempio oai_dc, lido o mets. Lascia vuoto per IIIF.",
        set: "Set OAI-PMH",
        setHint: "Se vuoto, l’intero archivio.",
        when: "Raccolta",
        every: (hours) => {
          if (!hours) return "Solo su richiesta";
          return hours % 24
            ? formatPlural(hours, "Ogni ora", "Ogni # ore")
            : formatPlural(hours / 24, "Ogni giorno", "Ogni # giorni");
        },
        next: (time) => `prossima: ${time}`,
        latest: "Ultima raccolta",
        harvest: "Raccogli ora",
        confirmDelete: "Eliminare questa fonte?",
        deleteDescription: "Non verrà più raccolta. I suoi documenti restano.",
      },
    },
  },
);
