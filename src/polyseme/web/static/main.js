// Shows the view that the address names. A view is a module with `controls` and `result`.

import { address, currentState, currentView, go, viewAt } from "./address.js";
import { get } from "./api.js";
import { element, fill } from "./elements.js";
import { otherLexicons, problem } from "./parts.js";

const TITLES = { read: "Read", word: "Word", compare: "Compare", lattice: "Lattice", senses: "Senses", search: "Search" };
const RIGHT_TO_LEFT = ["ar", "fa", "he", "ur"];
const TYPING_PAUSE = 250;

const [nav, form, result, lexicons] = ["nav", "form", "#result", "#lexicon"].map((s) => document.querySelector(s));
const described = get("about");
const lastStates = {};
let shownView, latest = 0, typing;

const load = (name) =>
  import(`./views/${name}.js`).catch(() => {
    throw new Error("The server has stopped or changed. Start it, and reload this page.");
  });

async function show() {
  const turn = ++latest;
  const [name, state] = [currentView(), currentState()];
  clearTimeout(typing);
  typing = null;
  result.setAttribute("aria-busy", "true");
  let content;
  try {
    const [view, about] = await Promise.all([load(name), described]);
    if (turn !== latest) return;
    frame(name, view, state, about);
    content = await view.result(state, about);
  } catch (error) {
    content = [problem(error.message), error.isUnknown && !lexicons.hidden && otherLexicons(await described)];
  }
  if (turn !== latest) return;
  const hadFocus = result.contains(document.activeElement);
  fill(result, content).setAttribute("aria-busy", "false");
  if (hadFocus) result.focus({ preventScroll: true });
  result.querySelector(".arrival")?.scrollIntoView({ block: "nearest" });
  performance.mark("shown");
}

/** Everything around the result. The form lasts as long as its view, so typing goes on. */
function frame(name, view, state, about) {
  if (name !== shownView) {
    fill(form, view.controls(about)).className = `${name}-form`;
    fill(result).className = `${name}-view`;
    shownView = name;
  }
  for (const control of form.querySelectorAll("[name]")) {
    const value = state[control.name] ?? "";
    if (control.type === "radio") control.checked = control.value === value || !control.parentElement.previousSibling;
    else if (!typing && control.value !== value) control.value = value;
  }
  for (const tab of nav.children) tab.ariaCurrent = tab.dataset.view === name ? "page" : null;
  const subject = state.word ?? state.query ?? state.words ?? (state.a && `${state.a}, ${state.b ?? ""}`);
  document.title = [subject, TITLES[name], "Polyseme"].filter(Boolean).join(" · ");

  const chosen = about.lexicons.find((lexicon) => lexicon.name === (state.lexicon ?? about.lexicon));
  const source = (view.usesIndex && about.index) || chosen;
  document.documentElement.dir = RIGHT_TO_LEFT.includes(source?.language) ? "rtl" : "ltr";
  if (!lexicons.length) fill(lexicons, about.lexicons.map((each) => new Option(each.name)));
  lexicons.value = chosen?.name;
  lexicons.hidden = lexicons.length < 2 || source === about.index;
}

const entered = () => Object.fromEntries(new FormData(form));
const send = (options) => go(shownView, entered(), options);

function follow(href) {
  lastStates[currentView()] = currentState();
  const { pathname, searchParams } = new URL(href, location.href);
  go(viewAt(pathname), Object.fromEntries(searchParams));
  scrollTo(0, 0);
}

/** A tab leads back to where its view was left, if that was in the same lexicon. */
function openTab(name) {
  const last = (lastStates[currentView()] = currentState());
  go(name, lastStates[name]?.lexicon === last.lexicon ? (lastStates[name] ?? {}) : {});
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  send();
});
form.addEventListener("input", ({ target }) => {
  clearTimeout(typing);
  if (target.matches("[type=radio], select")) go(shownView, { ...currentState(), ...entered(), page: null, node: null });
  else if ("live" in target.dataset) typing = setTimeout(send, TYPING_PAUSE, { replace: true });
});
lexicons.addEventListener("change", () => go(shownView, { ...entered(), lexicon: lexicons.value }));

document.addEventListener("click", (event) => {
  const anchor = event.target.closest("a[href^='/']:not([href$='.json'])");
  if (!anchor || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  if (anchor.dataset.view) openTab(anchor.dataset.view);
  else follow(anchor.href);
});
document.querySelector(".skip").addEventListener("click", (event) => {
  event.preventDefault();
  result.focus();
});

document.addEventListener("keydown", (event) => {
  const isModified = event.ctrlKey || event.metaKey || event.altKey;
  if (event.target.matches("input:not([type=radio]), textarea, select")) {
    if (event.key === "Escape") result.focus({ preventScroll: true });
    else if (event.key === "Enter" && isModified) form.requestSubmit();
  } else if (!isModified && event.key === "/") {
    event.preventDefault();
    form.querySelector("input, textarea")?.focus();
  } else if (!isModified && /^[1-6]$/.test(event.key)) {
    openTab(Object.keys(TITLES)[event.key - 1]);
  }
});

fill(nav, Object.entries(TITLES).map(([name, title]) => element("a", { href: address(name), "data-view": name }, title)));
addEventListener("popstate", show);
show();
