import { formatNumber, formatPlural } from "../messages/formats";
import { defineMessages } from "../messages/language";

export const text = defineMessages(
  {
    title: "Search the writing",
    chooseWriting:
      "Drollery can find a word or a phrase again by its look, with no transcription. Say how this book’s text runs.",
    writings: {
      "horizontal-lr": "Latin and the like, searched word by word.",
      "vertical-rl": "Chinese and the like, searched character by character.",
    },
    prepare: "Prepare the pages",
    stillReading: (pages: number) =>
      formatPlural(pages, "# page is still being prepared.", "# pages are still being prepared."),
    notYetCut: "This page is being prepared.",
    noWriting: "No writing was found on this page.",
    markCharacters:
      "Tap a character on the page to find it elsewhere. For a phrase, tap those that follow, or drag the mouse over them.",
    markWords:
      "Tap a word on the page to find it elsewhere. For a phrase, tap those that follow, or drag the mouse over them.",
    keys: "With the keyboard: Tab to the page, move with the arrows, and mark with Space or with Shift and an arrow. J and K go through the hits, Y and X mark one right or wrong, and R refines.",
    glyphs: "Glyphs of this page",
    glyph: (place: number) => `Glyph ${place}`,
    clear: "Clear the search",
    goToQuery: "Go to what you marked",
    where: "Where to search",
    thisBook: "This book",
    allBooks: "All books",
    tolerance: "Tolerance",
    strict: "Strict",
    loose: "Loose",
    hits: "Hits",
    found: (hits: number, more: boolean) =>
      more
        ? `The best ${formatNumber(hits)} hits`
        : formatPlural(hits, "# hit", "# hits, the best first"),
    nothingFound: "Nothing is alike enough. Slide towards “Loose”, or mark fewer glyphs.",
    verdicts: { right: "Right", wrong: "Wrong" },
    marked: (right: number, wrong: number) =>
      `${formatNumber(right)} right, ${formatNumber(wrong)} wrong`,
    refine: "Refine",
    forget: "Forget these marks",
    cut: {
      title: "Correct the cut",
      done: "Done",
      guide:
        "Tap a glyph to move, resize, split or delete it. Tap its neighbours too, to merge them. Each change is saved at once.",
      drag: "Drag around the glyph that was missed.",
      keys: "With the keyboard: Tab to the page and pick with the arrows and Space. Alt and an arrow move the box, and with Shift resize it. S splits, M merges, Delete deletes and Ctrl+Z undoes.",
    },
  },
  {
    it: {
      title: "Cerca nel testo",
      chooseWriting:
        "Drollery ritrova una parola o una frase dal suo aspetto, senza trascrizione. Indica come scorre il testo di questo libro.",
      writings: {
        "horizontal-lr": "Latino e simili: si cerca parola per parola.",
        "vertical-rl": "Cinese e simili: si cerca carattere per carattere.",
      },
      prepare: "Prepara le pagine",
      stillReading: (pages) =>
        formatPlural(
          pages,
          "# pagina è ancora in preparazione.",
          "# pagine sono ancora in preparazione.",
        ),
      notYetCut: "Questa pagina è in preparazione.",
      noWriting: "In questa pagina non è stata trovata scrittura.",
      markCharacters:
        "Tocca un carattere sulla pagina per trovarlo altrove. Per una frase, tocca i successivi o trascinaci sopra il mouse.",
      markWords:
        "Tocca una parola sulla pagina per trovarla altrove. Per una frase, tocca le successive o trascinaci sopra il mouse.",
      keys: "Con la tastiera: raggiungi la pagina con Tab, spostati con le frecce e segna con Spazio o con Maiusc e una freccia. J e K scorrono i risultati, Y e X ne segnano uno come giusto o sbagliato, R affina.",
      glyphs: "Glifi di questa pagina",
      glyph: (place) => `Glifo ${place}`,
      clear: "Cancella la ricerca",
      goToQuery: "Vai a ciò che hai segnato",
      where: "Dove cercare",
      thisBook: "Questo libro",
      allBooks: "Tutti",
      tolerance: "Tolleranza",
      strict: "Rigorosa",
      loose: "Ampia",
      hits: "Risultati",
      found: (hits, more) =>
        more
          ? `I ${formatNumber(hits)} risultati migliori`
          : formatPlural(hits, "# risultato", "# risultati, dal migliore"),
      nothingFound:
        "Nulla è abbastanza simile. Sposta il cursore verso «Ampia» o segna meno glifi.",
      verdicts: { right: "Giusto", wrong: "Sbagliato" },
      marked: (right, wrong) =>
        `${formatPlural(right, "# giusto", "# giusti")}, ${formatPlural(wrong, "# sbagliato", "# sbagliati")}`,
      refine: "Affina",
      forget: "Dimentica questi giudizi",
      cut: {
        title: "Correggi il taglio",
        done: "Fatto",
        guide:
          "Tocca un glifo per spostarlo, ridimensionarlo, dividerlo o eliminarlo. Tocca anche i vicini per unirli. Ogni modifica è salvata subito.",
        drag: "Trascina attorno al glifo che manca.",
        keys: "Con la tastiera: raggiungi la pagina con Tab e scegli con le frecce e Spazio. Alt e una freccia spostano il riquadro, con Maiusc lo ridimensionano. S divide, M unisce, Canc elimina e Ctrl+Z annulla.",
      },
    },
  },
);
