/** The label after another: 7 and 8; 7r, 7v and 8r; 009 and 010. One with no number repeats. */
export function getNextLabel(label: string): string {
  if (/\dr$/.test(label)) return label.replace(/r$/, "v");
  return label
    .replace(/(\d)v$/, "$1r")
    .replace(/\d+(?=\D*$)/, (digits) => String(Number(digits) + 1).padStart(digits.length, "0"));
}
