import { lazy } from "../loading/lazy";
import { defineView, type Area } from "../shell/area";

export default {
  views: [defineView("/tags/review", () => import("./ReviewView"), "never")],
  picturePanels: [lazy(() => import("./SuggestionsPanel"), { quiet: true })],
} satisfies Area;
