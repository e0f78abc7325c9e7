// Study mode: a derivation shows the reason for its next line, and the line itself only on request.
const study = document.getElementById("study");

function askFor(step) {
  step.classList.add("asked");
  const button = document.createElement("button");
  button.type = "button";
  button.className = "reveal";
  button.textContent = "Show this line";
  button.addEventListener("click", () => {
    button.remove();
    step.classList.remove("asked", "unseen");
    const next = step.parentElement.querySelector(".unseen");
    (next ? askFor(next) : step.querySelector(".what")).focus();
  });
  step.querySelector(".what").append(button);
  return button;
}

function setStudy(on) {
  study.setAttribute("aria-pressed", on);
  document.querySelectorAll(".reveal").forEach((button) => button.remove());
  for (const steps of document.querySelectorAll(".steps")) {
    const claims = steps.querySelectorAll(".claim");
    claims.forEach((step) => step.classList.remove("asked"));
    claims.forEach((step) => step.classList.toggle("unseen", on));
    if (on && claims.length) askFor(claims[0]);
  }
}

study.hidden = false;
study.addEventListener("click", () => setStudy(study.getAttribute("aria-pressed") !== "true"));
