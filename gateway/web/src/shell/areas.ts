import type { Area } from "./area";

const AREAS = Object.values(
  import.meta.glob<Area>(["../*/area.ts", "!./area.ts"], { eager: true, import: "default" }),
);

/** What all the areas put in one slot. */
export function getSlotEntries<Name extends keyof Area>(name: Name) {
  return AREAS.flatMap<unknown>((area) => area[name] ?? []) as Filling<NonNullable<Area[Name]>>[];
}

type Filling<Slot> = Slot extends (infer Item)[] ? Item : Slot;
