import { call } from "../api/call";
import { buildUrl } from "../navigation/urlPatterns";
import { navigate } from "../navigation/visits";

export const CATALOGUE_EXTENSIONS = [".csv", ".tsv", ".json", ".xml"];

export const IMPORTS = "#/imports";

export function getJobUrl(job: string): string {
  return `${IMPORTS}/${job}`;
}

export function isCatalogue({ name }: File): boolean {
  return CATALOGUE_EXTENSIONS.some((ending) => name.toLowerCase().endsWith(ending));
}

export function previewUrl(url: string): void {
  navigate(buildUrl(`${IMPORTS}/new`, { url: url.trim() }));
}

export async function previewFile(file: File): Promise<void> {
  const { id, name } = await call("UploadCatalogue", { file });
  navigate(buildUrl(`${IMPORTS}/new`, { file: id, name }));
}
