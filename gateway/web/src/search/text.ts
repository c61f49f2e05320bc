import { formatQuoted } from "../messages/formats";
import { defineMessages } from "../messages/language";

export const text = defineMessages(
  {
    explore: "Explore",
    search: "Search",
    prompt: "Search by words, tags or an image",
    promptWithoutImage: "Search by words or tags",
    byImage: "Search with an image",
    sending: "Reading your image…",
    choices: "Ways to search",
    picturesOf: (words: string) => `Pictures of ${formatQuoted(words)}`,
  },
  {
    it: {
      explore: "Esplora",
      search: "Cerca",
      prompt: "Cerca per parole, tag o immagine",
      promptWithoutImage: "Cerca per parole o tag",
      byImage: "Cerca con un’immagine",
      sending: "Lettura dell’immagine…",
      choices: "Modi di cercare",
      picturesOf: (words) => `Immagini di ${formatQuoted(words)}`,
    },
  },
);
