import type { components, operations } from "../../generated/api";

/** Any message of the protos, as `Schemas["Pile"]`. */
export type Schemas = components["schemas"];

export type Account = Schemas["Account"];
export type Box = Schemas["Box"];
export type Change = Schemas["Change"];
export type Document = Schemas["Document"];
export type Page = Schemas["Page"];
export type Picture = Schemas["Picture"];

export type Rpc = keyof operations;

/** An RPC's request as the protos have it, wherever HTTP puts each field. */
export type Request<Name extends Rpc> = Fields<operations[Name]["parameters"]["path"]> &
  Fields<operations[Name]["parameters"]["query"]> &
  Body<NonNullable<operations[Name]["requestBody"]>>;

/** An RPC's reply. That of an RPC that returns a file is a `File`. */
export type RpcResponse<Name extends Rpc> = operations[Name]["responses"] extends {
  200: { content: { "application/json": infer Json } };
}
  ? Json
  : File;

type Fields<Part> = [NonNullable<Part>] extends [never] ? unknown : NonNullable<Part>;

type Body<Sent> = [Sent] extends [never]
  ? unknown
  : Sent extends { content: { "application/json": infer Json } }
    ? { [Field in keyof Json]: Sparse<Json[Field]> }
    : Sent extends { content: { "multipart/form-data": infer Form } }
      ? Omit<Form, "file"> & { file: File }
      : never;

/** A reply holds every field of a message, but a request need not. */
type Sparse<Value> = Value extends (infer Item)[]
  ? Sparse<Item>[]
  : Value extends object
    ? { [Field in keyof Value]?: Sparse<Value[Field]> }
    : Value;
