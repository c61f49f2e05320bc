import { defineMessages } from "../messages/language";

export const text = defineMessages(
  {
    title: "Export",
    everything: "Export everything",
    files: "Files",
    formats: {
      csv: { name: "CSV", description: "A row for each picture, with its tags." },
      annotations: { name: "Web Annotations", description: "Regions and tags, for IIIF tools." },
      coco: { name: "COCO", description: "Regions and tags, to train models on." },
      crops: { name: "ZIP of crops", description: "Each picture as a JPEG, with the CSV." },
    },
    download: (format: string) => `Download: ${format}`,
    signIn: "Sign in to download its pictures and tags.",
    manifest: "IIIF manifest",
    collection: "IIIF collection",
    audiences: {
      published: "It opens in Mirador, or in any other IIIF viewer.",
      private: "Other viewers can open it once the document is published.",
      museum: "Other viewers see the published documents in it.",
    },
  },
  {
    it: {
      title: "Esporta",
      everything: "Esporta tutto",
      files: "File",
      formats: {
        csv: { name: "CSV", description: "Una riga per immagine, con i suoi tag." },
        annotations: {
          name: "Web Annotation",
          description: "Regioni e tag, per gli strumenti IIIF.",
        },
        coco: { name: "COCO", description: "Regioni e tag, per addestrare modelli." },
        crops: { name: "ZIP dei ritagli", description: "Ogni immagine in JPEG, con il CSV." },
      },
      download: (format) => `Scarica: ${format}`,
      signIn: "Accedi per scaricarne le immagini e i tag.",
      manifest: "Manifest IIIF",
      collection: "Collezione IIIF",
      audiences: {
        published: "Si apre in Mirador o in qualsiasi altro visualizzatore IIIF.",
        private: "Gli altri visualizzatori potranno aprirlo quando il documento sarà pubblicato.",
        museum: "Gli altri visualizzatori vi trovano i documenti pubblicati.",
      },
    },
  },
);
