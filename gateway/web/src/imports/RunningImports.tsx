import { call } from "../api/call";
import { useApiQuery } from "../api/useApiQuery";
import { Rows } from "../ui/Rows";
import { isRunning, JobRow } from "./jobs";
import { text } from "./text";

export function RunningImports() {
  const load = useApiQuery({
    queryKey: ["imports", "running"],
    queryFn: async () => (await call("ListImports")).imports.filter(isRunning),
    getPollInterval: (jobs) => (jobs.length ? 1000 : 10_000),
  });
  if (!load.data?.length) return null;
  return (
    <div class="running-imports">
      <Rows label={text.title}>
        {load.data.map((job) => (
          <JobRow key={job.id} job={job} />
        ))}
      </Rows>
    </div>
  );
}
