import { visit } from "../navigation/visits";
import { LanguageSwitch } from "../shell/LanguageSwitch";
import { Entries, HeaderSearch } from "../shell/AppHeader";
import { Icon } from "../ui/Icon";
import { IconButton } from "../ui/IconButton";
import "./KioskFrame.css";
import { text } from "./text";
import { resetKiosk } from "./idleReset";
import "./withdrawals";

export default function KioskFrame() {
  const fill = () => void document.documentElement.requestFullscreen();
  return (
    <header class="app-header kiosk-frame">
      {visit.value.path !== "/welcome" && (
        <div class="row">
          <IconButton icon="left" label={text.back} onClick={() => history.back()} />
          <button class="button" aria-label={text.startAgain} onClick={resetKiosk}>
            <Icon name="again" />
            <span>{text.startAgain}</span>
          </button>
        </div>
      )}
      <Entries />
      <HeaderSearch />
      <div class="row">
        <LanguageSwitch />
        {document.fullscreenEnabled && (
          <IconButton icon="fit" label={text.fullScreen} onClick={fill} />
        )}
      </div>
    </header>
  );
}
