type Value = string | number | boolean | undefined;

export type Parameters = Record<string, Value | Value[]>;

/** Fills in the `{names}` of a path, and puts the other parameters in its query. */
export function buildUrl(path: string, parameters: Parameters = {}): string {
  const query = new URLSearchParams();
  for (const [name, values] of Object.entries(parameters)) {
    if (path.includes(`{${name}}`)) continue;
    for (const value of [values].flat()) {
      if (value !== undefined && value !== "") query.append(name, String(value));
    }
  }
  const filled = path.replace(/\{(\w+)\}/g, (_, name: string) =>
    encodeURIComponent(String(parameters[name])),
  );
  return query.size ? `${filled}?${query}` : filled;
}

/** The values of a pattern's `{names}`, if the path fits it. */
export function matchPath(pattern: string, path: string): Record<string, string> | undefined {
  const matches = new RegExp(`^${pattern.replace(/\{(\w+)\}/g, "(?<$1>[\\w.~-]+)")}/?$`).exec(path);
  return matches ? { ...matches.groups } : undefined;
}
