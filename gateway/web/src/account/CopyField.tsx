import { useRef, useState } from "preact/hooks";

import { Icon } from "../ui/Icon";
import "./account.css";
import { text } from "./text";

/** A read-only URL or secret, with a copy button. */
export function CopyField({ label, value }: { label: string; value: string }) {
  const field = useRef<HTMLInputElement>(null);
  const [copied, setCopied] = useState(false);

  async function copy() {
    // The Clipboard API needs HTTPS. Without it, the selected text can be copied manually.
    field.current?.select();
    if (!isSecureContext) return;
    await navigator.clipboard.writeText(value);
    setCopied(true);
  }

  return (
    <div class="copyable">
      <label class="field">
        {label}
        <input ref={field} value={value} readOnly />
      </label>
      <button type="button" class="button" aria-live="polite" onClick={() => void copy()}>
        {copied && <Icon name="check" />}
        {copied ? text.copied : text.copy}
      </button>
    </div>
  );
}
