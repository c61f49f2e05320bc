import { defineView, type Area } from "../shell/area";

export default {
  views: [defineView("/pages/{page}", () => import("./ReaderView"))],
} satisfies Area;
