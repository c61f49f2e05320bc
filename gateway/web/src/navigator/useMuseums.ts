import { call } from "../api/call";
import { useApiQuery } from "../api/useApiQuery";

export function useMuseums() {
  return (
    useApiQuery({ queryKey: ["museums"], queryFn: () => call("ListMuseums") }).data?.museums ?? []
  );
}
