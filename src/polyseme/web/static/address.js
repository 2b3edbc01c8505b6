// A view's state is its address. A text too long for one is kept in the history entry instead.

const LONGEST_VALUE = 30_000;

/** The path that the application is mounted at, with its last slash. */
export const ROOT = new URL("../..", import.meta.url).pathname;

export const viewAt = (pathname) => pathname.slice(ROOT.length) || "read";
export const currentView = () => viewAt(location.pathname);

export const currentState = () => ({
  ...Object.fromEntries(new URLSearchParams(location.search)),
  ...history.state,
});

/** The address of a view. The lexicon is kept unless `state` names one. */
export function address(view, state = {}) {
  const lexicon = new URLSearchParams(location.search).get("lexicon");
  const entries = Object.entries({ lexicon, ...state }).filter(([, value]) => isGiven(value) && fits(value));
  return `${ROOT}${view}${entries.length ? "?" : ""}${new URLSearchParams(entries)}`;
}

/** Show a view. */
export function go(view, state, { replace = false } = {}) {
  record(replace ? "replaceState" : "pushState", view, state);
  dispatchEvent(new Event("popstate"));
}

/** Note in the address a change that the view has already shown. */
export function remember(change) {
  record("replaceState", currentView(), { ...currentState(), ...change });
}

function record(how, view, state) {
  const long = Object.entries(state).filter(([, value]) => isGiven(value) && !fits(value));
  history[how](Object.fromEntries(long), "", address(view, state));
}

const isGiven = (value) => value != null && value !== "";
const fits = (value) => String(new URLSearchParams({ value })).length <= LONGEST_VALUE;
