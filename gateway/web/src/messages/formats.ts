import type { Schemas } from "../api/types";
import { language } from "./language";

export function formatNumber(value: number): string {
  return value.toLocaleString(language.value);
}

export function formatPercent(share: number): string {
  return share.toLocaleString(language.value, { style: "percent" });
}

/** The form that goes with a number. Each `#` in it becomes the number. */
export function formatPlural(value: number, singular: string, other: string): string {
  const form = new Intl.PluralRules(language.value).select(value) === "one" ? singular : other;
  return form.replaceAll("#", formatNumber(value));
}

export function formatDate(timestamp: string, timeStyle?: "short"): string {
  return new Date(timestamp).toLocaleString(language.value, { dateStyle: "medium", timeStyle });
}

export function formatQuoted(...names: string[]): string {
  const marks = language.value === "it" ? "«#»" : "“#”";
  return new Intl.ListFormat(language.value).format(
    names.map((name) => marks.replace("#", () => name)),
  );
}

/** The text in the interface language, or else in the first language of `wordings`. */
export function localizeText(wordings: Schemas["Wording"][]): string {
  const shown = selectLanguage(wordings);
  return wordings
    .filter((wording) => wording.language === shown)
    .map((wording) => wording.text)
    .join("; ");
}

export function selectLanguage(wordings: Schemas["Wording"][]): string {
  const description =
    wordings.find((wording) => wording.language.startsWith(language.value)) ?? wordings[0];
  return description?.language ?? "";
}

/** Without accents or capitals, for matching what is typed in a filter. */
export function normalizeText(input: string): string {
  return input.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().trim();
}
