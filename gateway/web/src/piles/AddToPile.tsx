import { useState } from "preact/hooks";

import { call } from "../api/call";
import { QueryBoundary } from "../loading/QueryBoundary";
import { changePile } from "../pictures/favourites";
import { Field, Options } from "../ui/Field";
import { FormDialog } from "../ui/FormDialog";
import { showNotice } from "../ui/notices";
import { text } from "./text";
import { getName, usePiles } from "./usePiles";

export const PILE = "M4 9h16v11H4zm2-3h12M8 3h8";

export function AddToPile({ pictures, onClose }: { pictures: string[]; onClose: () => void }) {
  const load = usePiles();
  const [selected, setSelected] = useState("");
  const names = Object.fromEntries((load.data ?? []).map((pile) => [pile.id, getName(pile)]));

  async function add(field: (name: string) => string) {
    const name = names[selected] ?? field("name");
    const present = selected ? (await call("GetPile", { pile: selected })).pictures : [];
    const presentCount = present.filter(({ id }) => pictures.includes(id)).length;
    const addedCount = new Set(pictures).size - presentCount;
    if (selected) await changePile(selected, { add: pictures });
    else await call("CreatePile", { name, pictures });
    const sentences = [
      addedCount > 0 && text.added(addedCount, name),
      presentCount > 0 && text.alreadyThere(presentCount, name),
    ];
    showNotice(sentences.filter(Boolean).join(" "));
  }

  return (
    <FormDialog title={text.add} submit={text.addHere} onSubmit={add} onClose={onClose}>
      <QueryBoundary load={load}>
        {(piles) =>
          piles.length > 0 && (
            <Field label={text.pile}>
              <select onChange={({ currentTarget }) => setSelected(currentTarget.value)}>
                <Options names={{ "": text.create, ...names }} />
              </select>
            </Field>
          )
        }
      </QueryBoundary>
      {!selected && <PileName />}
    </FormDialog>
  );
}

export function PileName({ name }: { name?: string }) {
  return (
    <Field label={text.name}>
      <input name="name" defaultValue={name} maxLength={200} autocomplete="off" required />
    </Field>
  );
}
