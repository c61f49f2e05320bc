import { defineMessages } from "../messages/language";

export const text = defineMessages(
  {
    invitation: "Touch a picture",
    promise: "and see others like it, from across the collection.",
    back: "Back",
    startAgain: "Start again",
    fullScreen: "Fill the screen",
    empty: "Nothing is published yet",
    emptyDescription: "The kiosk shows the documents that curators have published.",
  },
  {
    it: {
      invitation: "Tocca un’immagine",
      promise: "e scopri le altre che le somigliano, in tutta la collezione.",
      back: "Indietro",
      startAgain: "Ricomincia",
      fullScreen: "Schermo intero",
      empty: "Ancora nulla di pubblicato",
      emptyDescription: "Il chiosco mostra i documenti che i curatori hanno pubblicato.",
    },
  },
);
