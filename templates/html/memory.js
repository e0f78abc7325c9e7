// What the guide remembers from page to page: whether lines are hidden, and how many of each result were asked for.
// Firefox gives each file: address a localStorage of its own, but shares cookies among them. Chromium does the reverse.
const memory = {
  key: "derive-study",
  last: "",
  read() {
    const cookie = document.cookie.split("; ").find((each) => each.startsWith(`${this.key}=`));
    try {
      this.last = cookie?.slice(this.key.length + 1) ?? localStorage.getItem(this.key) ?? this.last;
    } catch {} // where storage is forbidden, the page remembers for as long as it is open
    return new URLSearchParams(this.last);
  },
  write(state) {
    this.last = state.toString();
    if (location.protocol === "file:") document.cookie = `${this.key}=${this.last}; path=/; max-age=${400 * 86400}`;
    try {
      localStorage.setItem(this.key, this.last);
    } catch {}
  },
};
// No answer may flash by before study.js has run.
document.body.classList.toggle("waiting", memory.read().has("_on"));
