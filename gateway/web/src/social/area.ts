import { lazy } from "../loading/lazy";
import { urls } from "../navigation/urls";
import { defineView, type Area } from "../shell/area";
import { text } from "./text";

export default {
  views: [defineView("/piles", () => import("./SocialView"))],
  navigation: [{ address: urls.piles(), label: () => text.title, order: 25 }],
  picturePanels: [lazy(() => import("./NotesPanel"), { quiet: true })],
} satisfies Area;
