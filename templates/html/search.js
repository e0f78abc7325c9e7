// Search. Every entry is on this page already: a query only hides some and orders the rest.
const query = document.querySelector(".bar input");
const found = document.getElementById("found");
const FILLERS = new Set(["a", "an", "and", "for", "in", "is", "of", "the", "to", "what", "why", "how"]);

// Words without case, accents, plurals or the choice of -ise and -ize. Chinese has no spaces, so it is cut into pairs.
function terms(text) {
  const plain = text.normalize("NFKD").toLowerCase().replace(/\p{M}|['’]s\b/gu, "").replace(/\b([ab]) ?(\d+)\b/g, "$1$2");
  return (plain.match(/[^\P{Script=Han}的与和]+|\d+\.\d+|(?:(?!\p{Script=Han})[\p{L}\p{N}])+/gu) ?? []).flatMap((word) => {
    if (/\p{Script=Han}{2}/u.test(word)) return [...word.slice(1)].map((last, place) => word[place] + last);
    return FILLERS.has(word) ? [] : [word.replaceAll("iz", "is").replace(/(?<=...)s$/, "")];
  });
}

const entries = [...found.children].map((element) => ({
  element,
  names: element.dataset.names.split("|").map(terms),
  chapter: terms(element.dataset.chapter),
  text: terms(element.dataset.text),
}));

function match(words, term) {
  if (words.includes(term)) return 1;
  const isPart = /\p{Script=Han}/u.test(term) ? (word) => word.includes(term) : (word) => word.startsWith(term);
  return !/\d/.test(term) && words.some(isPart) ? 0.6 : 0;
}

// A name counts for more than the chapter's name, and that for more than the text. A whole name counts most.
function rate({ element, names, chapter, text }, wanted) {
  const weigh = (term) => Math.max(4 * match(names.flat(), term), 2 * match(chapter, term), match(text, term));
  const scores = wanted.map(weigh);
  const holding = names.filter((name) => wanted.every((term) => match(name, term)));
  const closeness = Math.max(0, ...holding.map((name) => wanted.length / name.length));
  return { element, met: scores.filter(Boolean).length, score: scores.reduce((sum, each) => sum + each, closeness) };
}

function search() {
  const wanted = terms(query.value);
  const rated = entries.map((entry) => rate(entry, wanted));
  const most = Math.max(Math.ceil(wanted.length / 2), ...rated.map((each) => each.met));
  const best = rated.filter((each) => each.met === most).sort((first, second) => second.score - first.score);
  found.replaceChildren(...best.map((each) => each.element));
  const outcome = !wanted.length ? "all" : !best.length ? "none" : most < wanted.length ? "some" : "every";
  for (const note of document.querySelectorAll("[data-outcome]")) note.hidden = note.dataset.outcome !== outcome;
}

query.value = new URLSearchParams(location.search).get("q") ?? "";
query.addEventListener("input", () => {
  history.replaceState(null, "", `?${new URLSearchParams({ q: query.value })}`);
  search();
  scrollTo(0, 0);
});
search();
if (!location.hash) query.focus();
