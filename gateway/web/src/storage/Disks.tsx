import type { Schemas } from "../api/types";
import { Badge, Row, Rows } from "../ui/Rows";
import { Section } from "../ui/Section";
import { ShortageReport } from "./StorageNotice";
import { text } from "./text";

export function Disks({ status }: { status: Schemas["Status"] }) {
  const names: Partial<Record<string, string>> = text.disks;
  return (
    <Section title={text.title} description={text.enough(status.disk_reserve_megabytes)}>
      {status.storage_shortage && <ShortageReport />}
      <Rows label={text.title}>
        {status.disks.map(({ name, full, free_megabytes, total_megabytes }) => (
          <Row
            key={name}
            name={names[name]}
            badge={<Badge tone={full ? "bad" : "good"}>{full ? text.full : text.available}</Badge>}
            details={[text.free(free_megabytes, total_megabytes)]}
          />
        ))}
      </Rows>
    </Section>
  );
}
