import { defineView, type Area } from "../shell/area";

export default {
  views: [defineView("/documents/{document}", () => import("./DocumentView"))],
} satisfies Area;
