import { defineMessages } from "../messages/language";

export const text = defineMessages(
  {
    title: "Two pictures compared",
    way: "Show them",
    ways: { beside: "Side by side", over: "Overlaid", differences: "Differences" },
    mirror: "Mirror the second",
    aligning: "Lining them up…",
    copy: "They share a composition, and are lined up on it.",
    mirroredCopy: "They share a composition in mirror image, and are lined up on it.",
    noCopy: "No shared composition was found, so they are compared whole.",
    notSearched: "They are compared whole, without looking for a shared composition.",
    blend: "From the first to the second",
    differencesMean: "Dark where they agree, and bright where they differ.",
  },
  {
    it: {
      title: "Due immagini a confronto",
      way: "Mostrale",
      ways: { beside: "Affiancate", over: "Sovrapposte", differences: "Differenze" },
      mirror: "Rifletti la seconda",
      aligning: "Allineamento…",
      copy: "Hanno una composizione in comune, e sono allineate su di essa.",
      mirroredCopy: "Hanno in comune una composizione speculare, e sono allineate su di essa.",
      noCopy: "Non risulta una composizione in comune: sono confrontate per intero.",
      notSearched: "Sono confrontate per intero, senza cercare una composizione in comune.",
      blend: "Dalla prima alla seconda",
      differencesMean: "Scuro dove coincidono, chiaro dove differiscono.",
    },
  },
);
