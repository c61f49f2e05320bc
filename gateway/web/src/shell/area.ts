import type { ComponentType } from "preact";

import type { Document, Page, Picture } from "../api/types";
import { lazy, type Module } from "../loading/lazy";
import type { DeepZoom } from "../reader/deepZoom";
import type { IconName } from "../ui/Icon";

/** What a directory adds to the app. It is the default export of its `area.ts`. */
export interface Area {
  views?: View[];
  navigation?: NavigationEntry[];
  overlays?: Overlay[];
  readerModes?: ReaderMode[];
  /** Shown in the reader, under the picture that is picked. */
  picturePanels?: ComponentType<{ picture: Picture }>[];
  /** Entries of a document's menu. */
  documentActions?: DocumentAction[];
  /** Replaces the header in the kiosk. */
  kiosk?: ComponentType;
}

export interface Labelled {
  /** A function, because the language can change. */
  label: () => string;
}

export interface View {
  path: string;
  /** Where it is offered. A view for the kiosk alone takes the place of one with its path. */
  kiosk?: "only" | "never";
  Component: ComponentType<ViewProps>;
}

export type ViewProps<Name extends string = never> = Record<Name, string> & {
  /** The id of the visit. */
  visit: string;
  query: URLSearchParams;
};

export interface NavigationEntry extends Labelled {
  address: string;
  /** The library has 10. Entries from 100 upwards are aligned with the far edge. */
  order: number;
  /** Other path prefixes at which the entry is marked as current. */
  pathPrefixes?: string[];
  isVisible?: () => boolean;
}

/** Covers any view while the query has `overlay=name`, and has a button in the header. */
export interface Overlay extends Labelled {
  name: string;
  icon: IconName;
  Component: ComponentType<{ query: URLSearchParams; onClose: () => void }>;
}

/** Takes the reader's side panel, and its outlines, while the query has `mode=name`. */
export interface ReaderMode extends Labelled {
  name: string;
  icon: IconName;
  isVisible: (document: Document) => boolean;
  Component: ComponentType<ReaderModeProps>;
}

export interface ReaderModeProps {
  document: Document;
  /** All of the document's, in order. */
  pages: Page[];
  page: Page;
  zoom: DeepZoom;
  query: URLSearchParams;
  /** Receives the page that a mutation returned. */
  onChange: (page: Page) => void;
}

/** Opens a dialog about a document. */
export interface DocumentAction extends Labelled {
  icon: IconName;
  isVisible: (document: Document) => boolean;
  Component: ComponentType<{ document: Document; onChange: () => void; onClose: () => void }>;
}

type Names<Path> = Path extends `${string}{${infer Name}}${infer Rest}`
  ? Name | Names<Rest>
  : never;

/** A view whose code is fetched when it is first shown. It gets the path's `{names}` as props. */
export function defineView<Path extends string>(
  path: Path,
  load: () => Module<ViewProps<Names<Path>>>,
  kiosk?: View["kiosk"],
): View {
  return { path, kiosk, Component: lazy(load) as unknown as View["Component"] };
}
