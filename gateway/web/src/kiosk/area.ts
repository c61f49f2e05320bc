import { lazy } from "../loading/lazy";
import { defineView, type Area } from "../shell/area";

export default {
  views: [defineView("/welcome", () => import("./WelcomeView"), "only")],
  kiosk: lazy(() => import("./KioskFrame"), { quiet: true }),
} satisfies Area;
