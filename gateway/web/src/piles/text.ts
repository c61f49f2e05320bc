import { formatPlural, formatQuoted } from "../messages/formats";
import { defineMessages } from "../messages/language";

export const text = defineMessages(
  {
    favourites: "Favourites",
    add: "Add to a pile",
    addHere: "Add",
    pile: "Pile",
    create: "New pile",
    name: "Name",
    added: (pictures: number, pile: string) =>
      `Put ${formatPlural(pictures, "# picture", "# pictures")} on ${formatQuoted(pile)}.`,
    remove: "Take off the pile",
    removed: "Taken off the pile.",
    empty: "Nothing on this pile yet",
    firstStep: "Give a picture a heart, or mark some in a search and add them to a pile.",
    actions: "More for this pile",
    rename: "Rename",
    share: "Share",
    unshare: "Stop sharing",
    shared: "Shared",
    link: "Whoever has this link sees those of its pictures that they may see anyway.",
    delete: (pile: string) => `Delete ${formatQuoted(pile)}?`,
    deleteDescription: "Its pictures stay in the library.",
    deleted: (pile: string) => `Deleted ${formatQuoted(pile)}.`,
    deleteMembersDescription: "This is a member’s pile. It is deleted for them too.",
    unshareMembersDescription:
      "This is a member’s pile. They keep it, and its link stops working unless they share it again.",
    unshared: (pile: string) => `Only its owner can see ${formatQuoted(pile)} now.`,
    alreadyThere: (pictures: number, pile: string) =>
      `${formatPlural(pictures, "# picture was", "# pictures were")} already on ${formatQuoted(pile)}.`,
    export: "Export",
    ownMuseum: "Holds the pictures of your own museum.",
    formats: {
      csv: "Spreadsheet (CSV)",
      crops: "Images with a spreadsheet (ZIP)",
      annotations: "Web Annotations",
      coco: "COCO data set",
    },
  },
  {
    it: {
      favourites: "Preferite",
      add: "Aggiungi a una pila",
      addHere: "Aggiungi",
      pile: "Pila",
      create: "Nuova pila",
      name: "Nome",
      added: (pictures, pile) =>
        `${formatPlural(pictures, "Messa # immagine", "Messe # immagini")} in ${formatQuoted(pile)}.`,
      remove: "Togli dalla pila",
      removed: "Tolta dalla pila.",
      empty: "Ancora nulla in questa pila",
      firstStep: "Metti un cuore a un’immagine, o segnane alcune e aggiungile a una pila.",
      actions: "Altro per questa pila",
      rename: "Rinomina",
      share: "Condividi",
      unshare: "Non condividere più",
      shared: "Condivisa",
      link: "Chi ha questo link ne vede le immagini che può comunque vedere.",
      delete: (pile) => `Eliminare ${formatQuoted(pile)}?`,
      deleteDescription: "Le immagini restano nella biblioteca.",
      deleted: (pile) => `Pila ${formatQuoted(pile)} eliminata.`,
      deleteMembersDescription:
        "È la pila di un membro. Viene eliminata anche per chi l’ha creata.",
      unshareMembersDescription:
        "È la pila di un membro, che la conserva. Il link non funzionerà finché non la condivide di nuovo.",
      unshared: (pile) => `Ora può vedere ${formatQuoted(pile)} solo chi l’ha creata.`,
      alreadyThere: (pictures, pile) =>
        `${formatPlural(pictures, "# immagine era", "# immagini erano")} già in ${formatQuoted(pile)}.`,
      export: "Esporta",
      ownMuseum: "Contiene le immagini del tuo museo.",
      formats: {
        csv: "Foglio di calcolo (CSV)",
        crops: "Immagini con foglio di calcolo (ZIP)",
        annotations: "Web Annotations",
        coco: "Dataset COCO",
      },
    },
  },
);
