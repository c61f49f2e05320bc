import { canEdit } from "../api/currentAccount";
import { lazy } from "../loading/lazy";
import type { Area } from "../shell/area";
import { text } from "./text";

export default {
  readerModes: [
    {
      name: "correct",
      icon: "pencil",
      label: () => text.correct,
      isVisible: canEdit,
      Component: lazy(() => import("./Editor")),
    },
  ],
} satisfies Area;
