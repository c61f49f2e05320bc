import { useState } from "preact/hooks";

import { call } from "../api/call";
import { QueryBoundary } from "../loading/QueryBoundary";
import { useAction } from "../ui/useAction";
import { normalizeText } from "../messages/formats";
import { text as sharedText } from "../messages/text";
import { urls } from "../navigation/urls";
import { updateQuery, navigate } from "../navigation/visits";
import { announceChange } from "../pictures/changes";
import { text as pictureText } from "../pictures/text";
import type { ViewProps } from "../shell/area";
import { EmptyState } from "../ui/EmptyState";
import { Icon } from "../ui/Icon";
import { Menu, MenuItem } from "../ui/Menu";
import { EditTag, MergeTags, type Tag } from "./dialogs";
import { NoTags, TagsFrame, useTags } from "./TagsFrame";
import "./TagsView.css";
import { text } from "./text";

const ROWS = 200;

export default function TagsView({ query }: ViewProps) {
  const load = useTags();
  return (
    <TagsFrame part="tags">
      <QueryBoundary load={load}>
        {(tags) => <TagTable tags={tags} find={query.get("find") ?? ""} />}
      </QueryBoundary>
    </TagsFrame>
  );
}

function TagTable({ tags, find }: { tags: Tag[]; find: string }) {
  const [selectedIds, setSelectedIds] = useState<string[]>([]);
  const [openDialog, setOpenDialog] = useState<"create" | "merge" | Tag>();
  const onClose = () => setOpenDialog(undefined);
  const selection = tags.filter(({ id }) => selectedIds.includes(id));
  const matches = tags.filter(({ name, group }) =>
    normalizeText(`${name} ${group}`).includes(normalizeText(find)),
  );

  function toggle(id: string) {
    setSelectedIds(
      selectedIds.includes(id) ? selectedIds.filter((other) => other !== id) : [...selectedIds, id],
    );
  }

  return (
    <>
      <div class="row tag-table-tools">
        <input
          type="search"
          aria-label={text.find}
          placeholder={text.find}
          value={find}
          onInput={({ currentTarget }) => updateQuery({ find: currentTarget.value })}
        />
        <button
          class={selection.length > 1 ? "button primary" : "button"}
          title={text.mergeHow}
          disabled={selection.length < 2}
          onClick={() => setOpenDialog("merge")}
        >
          {text.merge} {selection.length > 1 && selection.length}
        </button>
        <button class="button" onClick={() => setOpenDialog("create")}>
          <Icon name="plus" />
          {text.create}
        </button>
      </div>
      {!tags.length ? <NoTags /> : !matches.length && <EmptyState title={text.unknown} />}
      <ul class="tag-table" aria-label={text.title}>
        {matches.slice(0, ROWS).map((tag) => (
          <Row
            key={tag.id}
            tag={tag}
            picked={selectedIds.includes(tag.id)}
            onPick={() => toggle(tag.id)}
            onEdit={() => setOpenDialog(tag)}
          />
        ))}
      </ul>
      {matches.length > ROWS && <p class="muted">{text.narrow(matches.length - ROWS)}</p>}
      {openDialog === "merge" ? (
        <MergeTags tags={selection} onMerged={() => setSelectedIds([])} onClose={onClose} />
      ) : (
        openDialog && (
          <EditTag tag={openDialog === "create" ? undefined : openDialog} onClose={onClose} />
        )
      )}
    </>
  );
}

interface RowProps {
  tag: Tag;
  picked: boolean;
  onPick: () => void;
  onEdit: () => void;
}

function Row({ tag: { id, name, pictures, group, description, link }, ...row }: RowProps) {
  const { run } = useAction();

  async function deleteTag() {
    const change = await call("DeleteTag", { tag: id });
    announceChange(change, text.deleted(change.tags[0] ?? name));
  }

  return (
    <li>
      <input
        type="checkbox"
        aria-label={text.pick(name)}
        checked={row.picked}
        onChange={row.onPick}
      />
      <div>
        <a href={urls.search({ tags: id })}>{name}</a>
        {group && <small class="chip">{group}</small>}
        {description && <small class="muted">{description}</small>}
        {link && (
          <a class="link muted" href={link} target="_blank" rel="noreferrer">
            <small>{link.replace(/^https?:\/\//, "")}</small>
          </a>
        )}
      </div>
      <small class="muted">{pictureText.count(pictures)}</small>
      <Menu label={text.actions(name)}>
        <MenuItem icon="pencil" label={text.edit} onClick={row.onEdit} />
        <MenuItem icon="check" label={text.review} onClick={() => navigate(urls.review(id))} />
        <MenuItem icon="bin" label={sharedText.delete} onClick={() => run(deleteTag)} />
      </Menu>
    </li>
  );
}
