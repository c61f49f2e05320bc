import { isCurator, currentAccount } from "../api/currentAccount";
import mark from "../mark.svg";
import { text } from "../messages/text";
import { urls } from "../navigation/urls";
import { updateQuery, visit } from "../navigation/visits";
import { SearchBox } from "../search/SearchBox";
import { IconButton } from "../ui/IconButton";
import { Menu } from "../ui/Menu";
import { Switch } from "../ui/Switch";
import type { NavigationEntry } from "./area";
import { getSlotEntries } from "./areas";
import { LanguageSwitch } from "./LanguageSwitch";
import "./AppHeader.css";
import { theme, THEMES } from "../preferences/preferences";

const SECONDARY_ORDER = 100;

export function AppHeader() {
  const entries = getVisibleEntries();
  return (
    <header class="app-header">
      <a class="brand" href={urls.library()} aria-label="Drollery">
        <img src={mark} alt="" />
        <span>Drollery</span>
      </a>
      <Entries />
      <HeaderSearch />
      <nav aria-label={text.menu}>
        {entries.filter(({ order }) => order >= SECONDARY_ORDER).map(renderLink)}
      </nav>
      <div class="app-header-tools">
        <Menu icon="menu" label={text.menu}>
          <div class="app-header-menu">{entries.map(renderLink)}</div>
          <Preferences />
          {isCurator() && (
            <a href="?kiosk" target="_blank">
              {text.kiosk}
            </a>
          )}
        </Menu>
      </div>
    </header>
  );
}

export function Entries() {
  const entries = getVisibleEntries().filter(({ order }) => order < SECONDARY_ORDER);
  return <nav aria-label={text.navigation}>{entries.map(renderLink)}</nav>;
}

/** The search box, and the buttons of the overlays. */
export function HeaderSearch() {
  return (
    <div class="app-header-search">
      <SearchBox />
      {getSlotEntries("overlays").map(({ name, icon, label }) => (
        <IconButton
          key={name}
          icon={icon}
          label={label()}
          onClick={() => updateQuery({ overlay: name }, { step: true })}
        />
      ))}
    </div>
  );
}

function getVisibleEntries() {
  return getSlotEntries("navigation")
    .filter(({ isVisible: shown }) => currentAccount.value && (shown?.() ?? true))
    .sort((a, b) => a.order - b.order);
}

function renderLink({ address, label, pathPrefixes: within = [] }: NavigationEntry) {
  const { path } = visit.value;
  const entryPath = address.slice(1);
  const current =
    path === entryPath || [`${entryPath}/`, ...within].some((start) => path.startsWith(start));
  return (
    <a key={address} href={address} aria-current={current ? "page" : undefined}>
      {label()}
    </a>
  );
}

function Preferences() {
  const themes = THEMES.map((choice) => ({
    name: text.themes[choice],
    current: choice === theme.value,
    onPick: () => (theme.value = choice),
  }));
  return (
    <div class="preferences">
      <small class="muted">{text.language}</small>
      <LanguageSwitch />
      <small class="muted">{text.theme}</small>
      <Switch label={text.theme} options={themes} />
    </div>
  );
}
