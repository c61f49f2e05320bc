import { defineView, type Area } from "../shell/area";

export default { views: [defineView("/piles/{pile}", () => import("./PileView"))] } satisfies Area;
