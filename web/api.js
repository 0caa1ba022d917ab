import { byId } from "./dom.js";

async function send(path, options) {
  const token = sessionStorage.getItem("token");
  const response = await fetch(path, {
    ...options,
    headers: token ? { Authorization: `Bearer ${token}` } : {},
  });
  if (response.status === 401) byId("sign-in").hidden = false;
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

export const get = async (name, query = {}, signal = null) =>
  (await send(`v1/${name}?${new URLSearchParams(query)}`, { signal })).json();

export const locate = async (request) =>
  (await send("v1/locate", { method: "POST", body: JSON.stringify(request) })).json();

/** EventSource cannot send a token, so this reads the events itself. */
export async function watch(query, signal, onSituation) {
  const response = await send(`v1/watch?${new URLSearchParams(query)}`, { signal });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unread = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    const events = (unread + part.value).split("\n\n");
    unread = events.pop();
    const latest = events.findLast((event) => event.startsWith("data: "));
    if (latest) onSituation(JSON.parse(latest.slice("data: ".length)));
  }
}
