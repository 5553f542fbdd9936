// Requests to the workbench's server. Addresses are relative, so each carries the page's token.

import { Conflict, Outage, Refusal } from "../explorer/source.js";

const GONE = "The server is not answering. Start taxograph serve again, and open the address that it prints.";

export async function send(path, query = {}, options = {}) {
  const pairs = Object.entries(query).flatMap(([name, value]) => [value ?? []].flat().map((each) => [name, each]));
  const response = await fetch(`api/${path}?${new URLSearchParams(pairs)}`, options).catch(() => {
    throw new Outage(GONE);
  });
  if (response.ok) return response;
  const { error = response.statusText, other } = await response.json().catch(() => ({}));
  if (response.status === 409) throw new Conflict(error);
  throw response.status === 400 ? new Refusal(error, other) : new Outage(error);
}

export const get = async (path, query) => (await send(path, query)).json();

export async function post(path, query, value) {
  const options = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(value) };
  return (await send(path, query, options)).json();
}
