import { isCurator } from "../api/currentAccount";
import { defineMessages } from "../messages/language";
import { defineView, type Area } from "../shell/area";

const load = () => import("./AdministrationView");

export const titleText = defineMessages(
  { title: "Administration" },
  { it: { title: "Amministrazione" } },
);

export default {
  views: [
    defineView("/administration", load, "never"),
    defineView("/administration/{part}", load, "never"),
  ],
  navigation: [
    { address: "#/administration", label: () => titleText.title, order: 150, isVisible: isCurator },
  ],
} satisfies Area;
