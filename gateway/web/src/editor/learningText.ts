import { formatPlural } from "../messages/formats";
import { defineMessages } from "../messages/language";

export const learningText = defineMessages(
  {
    unchanged: "The last correction gave Drollery nothing new to learn.",
    restored: "Drollery has discarded what it had learnt from corrections that no longer apply.",
    redoing: "Pages are still being processed…",
    onlySkipped: (pageCount: number) =>
      formatPlural(
        pageCount,
        "Only # page that you skipped is waiting for review.",
        "Only # pages that you skipped are waiting for review.",
      ),
    notReady: (pageCount: number) =>
      formatPlural(
        pageCount,
        "# page is still being processed, and will then wait for review.",
        "# pages are still being processed, and will then wait for review.",
      ),
  },
  {
    it: {
      unchanged: "L’ultima correzione non ha dato a Drollery nulla di nuovo da imparare.",
      restored: "Drollery ha scartato ciò che aveva imparato da correzioni non più valide.",
      redoing: "Alcune pagine sono ancora in elaborazione…",
      onlySkipped: (pageCount) =>
        formatPlural(
          pageCount,
          "Attende la revisione solo # pagina che hai saltato.",
          "Attendono la revisione solo # pagine che hai saltato.",
        ),
      notReady: (pageCount) =>
        formatPlural(
          pageCount,
          "# pagina è ancora in elaborazione; poi attenderà la revisione.",
          "# pagine sono ancora in elaborazione; poi attenderanno la revisione.",
        ),
    },
  },
);
