import routes from "../../generated/routes.json";
import { text } from "../messages/text";
import { buildUrl, type Parameters } from "../navigation/urlPatterns";
import { KIOSK } from "../navigation/kiosk";
import { ApiError } from "./errors";
import type { RpcResponse, Request, Rpc } from "./types";

type Arguments<Name extends Rpc> =
  object extends Request<Name> ? [request?: Request<Name>] : [request: Request<Name>];

type Listed<Name extends Rpc> = {
  [Field in keyof RpcResponse<Name>]: RpcResponse<Name>[Field] extends unknown[] ? Field : never;
}[keyof RpcResponse<Name>];

/** Calls an RPC by its proto name. Throws an `ApiError` on failure. */
export async function call<Name extends Rpc>(
  name: Name,
  ...[request]: Arguments<Name>
): Promise<RpcResponse<Name>> {
  const response = await sendRequest(name, request ?? {});
  return (routes[name].downloads ? readFile(response) : response.json()) as Promise<
    RpcResponse<Name>
  >;
}

/** Requests every page of a paginated RPC, and concatenates their `field`. */
export async function callAllPages<Name extends Rpc, Field extends Listed<Name>>(
  name: Name,
  field: Field,
  ...[request]: Arguments<Name>
): Promise<RpcResponse<Name>[Field]> {
  const items = [];
  let page_token = "";
  do {
    const response = await sendRequest(name, { page_size: 500, ...(request ?? {}), page_token });
    const reply = (await response.json()) as Record<Field, unknown[]> & { next_page_token: string };
    items.push(...reply[field]);
    page_token = reply.next_page_token;
  } while (page_token);
  return items as RpcResponse<Name>[Field];
}

/** The URL of a GET RPC, for download links. */
export function getRpcUrl<Name extends Rpc>(name: Name, ...[request]: Arguments<Name>): string {
  return buildUrl(routes[name].path, request ?? {});
}

async function sendRequest(name: Rpc, request: object): Promise<Response> {
  const { verb, path } = routes[name];
  const [parameters, body] = encodeRequest(verb, path, request);
  const response = await fetch(buildUrl(path, parameters as Parameters), {
    method: verb,
    body,
    headers: typeof body === "string" ? { "Content-Type": "application/json" } : {},
    // The kiosk sends no cookie, because a curator may still be signed in in this browser.
    credentials: KIOSK ? "omit" : "same-origin",
  }).catch(() => {
    throw new ApiError(text.problems.unreachable, 0);
  });
  if (response.ok) return response;
  if (response.status === 504) throw new ApiError(text.problems.slow, 504);
  const { detail } = (await response.json().catch(() => ({}))) as { detail?: string };
  throw new ApiError(detail ?? text.problems.status(response.status), response.status);
}

/** Splits `request` into URL parameters and a body. */
function encodeRequest(
  verb: string,
  path: string,
  request: object,
): [object, (string | FormData)?] {
  if (verb === "GET" || verb === "DELETE") return [request];
  if ("file" in request && request.file instanceof File) {
    const form = new FormData();
    form.append("file", request.file, request.file.name);
    return [{ ...request, file: undefined }, form];
  }
  const fields = (inPath: boolean) =>
    Object.fromEntries(
      Object.entries(request).filter(([field]) => path.includes(`{${field}}`) === inPath),
    );
  return [fields(true), JSON.stringify(fields(false))];
}

async function readFile(response: Response): Promise<File> {
  const disposition = response.headers.get("Content-Disposition") ?? "";
  const name = /filename\*=utf-8''([^;]+)/i.exec(disposition)?.[1] ?? "";
  return new File([await response.blob()], decodeURIComponent(name));
}
