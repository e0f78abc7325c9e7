"use strict";
// The page is whole without this. It adds stepping by keyboard, and fits the page to paper.
const all = (selector) => [...document.querySelectorAll(selector)];
const stops = { flagged: all(".errors a"), undecided: all(".open-steps a") };
const bar = document.querySelector(".stepper");
const at = { flagged: -1, undecided: -1 };

function show() {
  const term = document.getElementById(location.hash.slice(1));
  if (!term?.id.startsWith("link-")) return;
  const evidence = document.querySelector(`[data-link="${term.id}"]`);
  evidence.closest("details").open = true;
  all(".current").forEach((each) => each.classList.remove("current"));
  evidence.classList.add("current");
  evidence.focus({ preventScroll: true });
  term.scrollIntoView({ block: "center", inline: term.getBoundingClientRect().width > innerWidth * 0.8 ? "start" : "center" });
  for (const [kind, links] of Object.entries(stops)) {
    const index = links.findIndex((link) => link.hash === location.hash);
    if (index < 0) continue;
    at[kind] = index;
    bar.querySelector("output").value = `${kind === "undecided" ? "undecided " : ""}${index + 1} of ${links.length}`;
  }
}

function step(kind, by) {
  const links = stops[kind];
  if (!links.length) return;
  history.replaceState(null, "", links.at((Math.max(at[kind], by < 0 ? 0 : -1) + by) % links.length).hash);
  show();
}

const keys = { n: ["flagged", 1], p: ["flagged", -1], u: ["undecided", 1], U: ["undecided", -1] };
addEventListener("keydown", (event) => {
  if (Object.hasOwn(keys, event.key) && !(event.ctrlKey || event.metaKey || event.altKey)) step(...keys[event.key]);
});
for (const button of all(".stepper button")) button.onclick = () => step(...keys[button.dataset.key]);
addEventListener("hashchange", show);
bar.hidden = !bar.querySelector("button");
document.fonts.ready.then(show);

let folded = [];
addEventListener("beforeprint", () => {
  folded = all("details:not([open], .account)");
  folded.forEach((each) => (each.open = true));
  const displays = all(".display > math, .inline.long > math");
  const widths = displays.map((math) => math.getBoundingClientRect().width / parseFloat(getComputedStyle(math).fontSize));
  displays.forEach((math, index) => math.style.setProperty("--ems", widths[index]));
});
addEventListener("afterprint", () => folded.forEach((each) => (each.open = false)));
