import { useState } from "preact/hooks";

import { call } from "../api/call";
import { FormDialog } from "../ui/FormDialog";
import { announceChange } from "./changes";
import { describeChange } from "./describeChange";
import { TagInput } from "./TagInput";
import { text } from "./text";

interface Props {
  way: "give" | "take";
  pictures: string[];
  onClose: () => void;
}

/** Gives one tag to many pictures, or takes it from them. */
export function TagMany({ way, pictures, onClose }: Props) {
  const [tag, setTag] = useState("");

  async function apply() {
    const request = { pictures, tags: [tag.trim()] };
    const change = await call(way === "give" ? "TagPictures" : "UntagPictures", request);
    announceChange(change, describeChange(change, pictures.length));
  }

  return (
    <FormDialog title={text.many[way]} submit={text.apply} onSubmit={apply} onClose={onClose}>
      <p class="muted">{text.count(pictures.length)}</p>
      <TagInput label={text.tagName} value={tag} onInput={setTag} />
    </FormDialog>
  );
}
