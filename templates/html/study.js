// Study mode: a derivation shows the reason for its next line, and the line itself only on request. Whatever could
// give a line away waits until the last one is out.
const study = document.getElementById("study");

function showStudy() {
  const state = memory.read();
  const on = state.has("_on");
  study.setAttribute("aria-pressed", on);
  document.body.classList.toggle("studying", on);
  for (const result of document.querySelectorAll(".derivation")) {
    const claims = result.querySelectorAll(".claim");
    const seen = Number(state.get(result.id));
    const isLookedUp = location.hash === `#${result.querySelector(".looked-up").id}`;
    const asked = on && !isLookedUp ? claims[seen] : undefined;
    claims.forEach((step) => step.classList.toggle("asked", step === asked));
    result.classList.toggle("unfinished", Boolean(asked));
    result.classList.toggle("begun", seen > 0 && !isLookedUp);
    result.classList.toggle("lent", isLookedUp && seen < claims.length);
    for (const exercise of document.querySelectorAll(`.exercise[data-result="${result.id}"]`)) {
      exercise.classList.toggle("locked", on && seen < claims.length);
    }
  }
}

function remember(name, value) {
  const state = memory.read();
  if (value) state.set(name, value);
  else state.delete(name);
  memory.write(state);
  showStudy();
}

study.addEventListener("click", () => {
  keepingPlace(() => remember("_on", Number(study.getAttribute("aria-pressed") !== "true")));
});

document.addEventListener("click", ({ target }) => {
  const result = target.closest(".derivation");
  if (!result || !target.matches("button")) return;
  const claims = [...result.querySelectorAll(".claim")];
  const next = claims.indexOf(target.closest(".claim")) + 1;
  const seen = target.matches(".reveal") ? next : target.matches(".reveal-all") ? claims.length : 0;
  remember(result.id, seen);
  (claims[seen]?.querySelector(".reveal") ?? claims.at(-1).querySelector(".what")).focus();
});

// Back may restore a page as it was left, and another tab may have moved on.
for (const event of ["pageshow", "hashchange", "storage", "focus"]) addEventListener(event, showStudy);
showStudy();
study.hidden = false;
document.body.classList.remove("waiting");
