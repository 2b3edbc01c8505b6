// Calls to the server. A refusal becomes an Error with the server's message.

import { ROOT } from "./address.js";

export function get(route, parameters = {}) {
  const pairs = Object.entries(parameters).flatMap(([name, values]) =>
    [values].flat().filter((value) => value != null && value !== "").map((value) => [name, value]),
  );
  return call(pairs.length ? `${route}?${new URLSearchParams(pairs)}` : route);
}

export function post(route, body) {
  const headers = { "content-type": "application/json" };
  return call(route, { method: "POST", headers, body: JSON.stringify(body) });
}

async function call(route, options) {
  const response = await fetch(`${ROOT}api/${route}`, options).catch(() => {
    throw new Error("The server does not answer. Start polyseme serve again.");
  });
  if (response.ok) return response.json();
  const problem = await response.json().catch(() => ({}));
  const message = problem.detail ?? `The server failed (${response.status}). Its terminal says why.`;
  throw Object.assign(new Error(message), { isUnknown: response.status === 404 });
}
