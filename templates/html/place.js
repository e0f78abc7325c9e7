// The reader's place: what is at the top of the window. Both editions have the same ids.
const bar = document.querySelector(".bar");

function topmost() {
  const edge = bar.getBoundingClientRect().bottom + 12;
  const shown = [...document.querySelectorAll("main [id]:not(svg *, .looked-up)")].filter((each) => each.offsetHeight);
  const around = shown.filter((each) => each.getBoundingClientRect().bottom > edge);
  const started = around.findLast((each) => each.getBoundingClientRect().top <= edge);
  if (!started) return scrollY > 100 ? around[0] ?? shown.at(-1) : undefined;
  // Between the parts of a long section, the nearest part is a better place than its start.
  const distance = (each) => Math.abs(each.getBoundingClientRect().top - edge);
  const parts = shown.filter((each) => started.contains(each));
  return parts.reduce((best, each) => (distance(each) < distance(best) ? each : best));
}

function keepingPlace(change) {
  const place = topmost();
  const top = place?.getBoundingClientRect().top;
  change();
  if (place?.offsetHeight) scrollBy(0, place.getBoundingClientRect().top - top);
  else place?.closest(".result")?.scrollIntoView();
}

const language = document.getElementById("language");
for (const event of ["click", "auxclick", "contextmenu"]) {
  language.addEventListener(event, () => {
    const place = topmost();
    const lookedUp = place?.closest(".result")?.querySelector(".studying .looked-up:target");
    language.search = location.search;
    language.hash = (lookedUp ?? place)?.id ?? "";
  });
}
