import { isCurator } from "../api/currentAccount";
import { urls } from "../navigation/urls";
import { defineView, type Area } from "../shell/area";
import { text } from "./text";

export default {
  views: [
    defineView("/tags", () => import("./TagsView"), "never"),
    defineView("/tags/history", () => import("./HistoryView"), "never"),
  ],
  navigation: [{ address: urls.tags(), label: () => text.title, order: 30, isVisible: isCurator }],
} satisfies Area;
