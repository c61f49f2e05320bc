/** The usual licences and statements, by the URLes that IIIF wants. */
export const RIGHTS: Record<string, string> = {
  "http://creativecommons.org/publicdomain/mark/1.0/": "Public Domain Mark 1.0",
  "http://creativecommons.org/publicdomain/zero/1.0/": "CC0 1.0",
  "http://creativecommons.org/licenses/by/4.0/": "CC BY 4.0",
  "http://creativecommons.org/licenses/by-sa/4.0/": "CC BY-SA 4.0",
  "http://creativecommons.org/licenses/by-nc/4.0/": "CC BY-NC 4.0",
  "http://rightsstatements.org/vocab/NoC-NC/1.0/": "No Copyright – Non-Commercial Use Only",
  "http://rightsstatements.org/vocab/InC/1.0/": "In Copyright",
};
