import { createPreference } from "../preferences/preferences";

export const LANGUAGES = { en: "English", it: "Italiano" };

export type Language = keyof typeof LANGUAGES;

const CODES = Object.keys(LANGUAGES) as Language[];
const browserLanguages = navigator.languages.flatMap((tag) =>
  CODES.filter((code) => tag.startsWith(code)),
);

export const language = createPreference("language", CODES, browserLanguages[0] ?? "en");

language.subscribe((code) => (document.documentElement.lang = code));

type Translation<Text> = Text extends (...values: infer Values) => string
  ? (...values: Values) => string
  : Text extends string
    ? string
    : { [Name in keyof Text]: Translation<Text[Name]> };

/**
 * An area's messages, in whichever language is chosen when they are read. The English ones set
 * the shape, so a translation that is missing or left over fails the type check.
 */
export function defineMessages<Text extends object>(
  en: Text,
  others: { it: NoInfer<Translation<Text>> },
): Text {
  const all = { en, ...others };
  return new Proxy(en, { get: (_, name) => (all[language.value] as Text)[name as keyof Text] });
}
