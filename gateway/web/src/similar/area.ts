import { urls } from "../navigation/urls";
import { text } from "../search/text";
import { defineView, type Area } from "../shell/area";

// One component for both, so that the map can glide from words to a picture.
const dashboard = defineView("/search", () => import("./DashboardView"));

export default {
  views: [dashboard, { ...dashboard, path: "/pictures/{picture}" }],
  navigation: [
    {
      address: urls.search(),
      label: () => text.explore,
      order: 20,
      pathPrefixes: ["/pictures/", "/compare/"],
    },
  ],
} satisfies Area;
