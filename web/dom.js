export const byId = (id) => document.getElementById(id);

/** Strings among the children become text nodes, so a post can never be read as markup. */
export function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

export function showNotice(message) {
  byId("notice").textContent = message;
  byId("notice").hidden = !message;
}

/** Runs an action, and shows its failure to the user. */
export async function attempt(action) {
  try {
    await action();
    showNotice("");
  } catch (failure) {
    if (failure.name !== "AbortError") showNotice(failure.message);
  }
}
