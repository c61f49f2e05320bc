import { defineView, type Area } from "../shell/area";

export default {
  views: [defineView("/compare/{first}/{second}", () => import("./CompareView"))],
} satisfies Area;
