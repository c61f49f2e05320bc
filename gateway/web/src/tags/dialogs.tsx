import { call } from "../api/call";
import type { Schemas } from "../api/types";
import { text as sharedText } from "../messages/text";
import { announceChange } from "../pictures/changes";
import { text as pictures } from "../pictures/text";
import { Field } from "../ui/Field";
import { FormDialog } from "../ui/FormDialog";
import { text } from "./text";

export type Tag = Schemas["TagCount"];

/** Without a `tag`, it creates one. */
export function EditTag({ tag, onClose }: { tag?: Tag; onClose: () => void }) {
  async function save(field: (name: string) => string) {
    const name = field("name").trim();
    const fields = {
      name,
      description: field("description"),
      link: field("link"),
      group: field("group"),
    };
    // Sending an unedited field would revert a colleague's edit to it.
    const edited = Object.entries(fields).filter(
      ([key, value]) => value !== tag?.[key as keyof Tag],
    );
    const change = await (tag
      ? call("UpdateTag", { tag: tag.id, ...Object.fromEntries(edited) })
      : call("CreateTag", fields));
    const message = (tag ? text.edited : text.created)(change.tags.at(-1) ?? name);
    announceChange(change, change.effect.changed ? message : pictures.effects.none);
  }

  return (
    <FormDialog
      title={tag ? text.edit : text.create}
      submit={sharedText.save}
      onSubmit={save}
      onClose={onClose}
    >
      <Field label={text.name}>
        <input name="name" defaultValue={tag?.name} maxLength={200} autocomplete="off" required />
      </Field>
      <Field label={text.description}>
        <textarea name="description" defaultValue={tag?.description} maxLength={5000} />
      </Field>
      <Field label={text.link} hint={text.linkDescription}>
        <input name="link" type="url" defaultValue={tag?.link} maxLength={1000} />
      </Field>
      <Field label={text.group} hint={text.groupDescription}>
        <input name="group" defaultValue={tag?.group} maxLength={200} />
      </Field>
    </FormDialog>
  );
}

export function MergeTags(props: { tags: Tag[]; onMerged: () => void; onClose: () => void }) {
  const candidates = props.tags.toSorted((a, b) => b.pictures - a.pictures);

  async function merge(field: (name: string) => string) {
    const into = field("into");
    const tags = candidates.map(({ id }) => id).filter((id) => id !== into);
    const change = await call("MergeTags", { tags, into });
    const message = text.merged(change.tags.slice(0, -1), change.tags.at(-1) ?? "");
    announceChange(change, change.effect.changed ? message : pictures.effects.none);
    props.onMerged();
  }

  return (
    <FormDialog title={text.merge} submit={text.merge} onSubmit={merge} onClose={props.onClose}>
      <Field label={text.into} hint={text.mergeDescription}>
        <select name="into">
          {candidates.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </select>
      </Field>
    </FormDialog>
  );
}
