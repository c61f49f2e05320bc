import { canEdit } from "../api/currentAccount";
import { lazy } from "../loading/lazy";
import type { Area } from "../shell/area";
import { text } from "./text";

export default {
  readerModes: [
    {
      name: "glyphs",
      icon: "M4 6h16M4 11h5m-5 5h4m7-6a3.5 3.5 0 1 0 .01 0m5.5 9.5-3-3.5",
      label: () => text.title,
      isVisible: (document) =>
        document.writing !== "unspecified" || (canEdit(document) && document.kind === "book"),
      Component: lazy(() => import("./GlyphMode")),
    },
  ],
} satisfies Area;
