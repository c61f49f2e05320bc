import { urls } from "../navigation/urls";
import { defineView, type Area } from "../shell/area";
import { text } from "./text";

export default {
  views: [
    defineView("/", () => import("./LibraryView")),
    defineView("/deleted", () => import("./DeletedView"), "never"),
  ],
  navigation: [
    {
      address: urls.library(),
      label: () => text.title,
      order: 10,
      pathPrefixes: ["/documents/", "/pages/", "/deleted", "/imports"],
    },
  ],
} satisfies Area;
