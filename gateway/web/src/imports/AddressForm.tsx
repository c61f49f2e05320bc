import "./imports.css";
import { previewUrl } from "./preview";
import { text } from "./text";

export function AddressForm() {
  return (
    <form
      class="address-form"
      onSubmit={(event) => {
        event.preventDefault();
        previewUrl(new FormData(event.currentTarget).get("url") as string);
      }}
    >
      <input
        name="url"
        type="url"
        aria-label={text.address}
        placeholder={text.pasteAddress}
        maxLength={2000}
        required
      />
      <button class="button">{text.look}</button>
    </form>
  );
}
