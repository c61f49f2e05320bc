import { defineView, type Area } from "../shell/area";

export default {
  views: [
    defineView("/imports", () => import("./ImportsView"), "never"),
    defineView("/imports/new", () => import("./PreviewView"), "never"),
    defineView("/imports/{job}", () => import("./JobView"), "never"),
  ],
} satisfies Area;
