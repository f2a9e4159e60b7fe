// Conveniences only: every page works without this file.

const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const parse = (html) => new DOMParser().parseFromString(html, "text/html");
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const say = (words) => (one("#announcer").textContent = words);

function localiseTimes(within) {
  for (const time of all("time", within)) {
    const at = new Date(time.dateTime);
    const year = at.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
    time.title = time.textContent;
    time.textContent = at.toLocaleString(undefined, {
      year, month: "short", day: "numeric", hour: "2-digit", minute: "2-digit",
    });
  }
}

// On a phone the tabs scroll sideways.
function showCurrentTab() {
  const tab = one(".tabs [aria-current]");
  if (tab) tab.parentElement.scrollLeft = tab.offsetLeft - (innerWidth - tab.offsetWidth) / 2;
}

// Forms

const isTypedIn = (within) => all("textarea", within).some((box) => box.value !== box.defaultValue);

function showProblem(words) {
  const notice = make("p", { className: "notice bad", role: "alert", tabIndex: -1, textContent: words });
  one("#problem").replaceChildren(notice);
  notice.focus();
}

// Sent in the background, because a page that comes back with a problem has lost its files.
async function upload(form) {
  const body = new FormData(form);
  const megabytes = one("[data-megabytes]", form).dataset.megabytes;
  if (body.getAll("files").reduce((sum, file) => sum + file.size, 0) > megabytes * 2 ** 20) {
    throw new RangeError(`Together the files are too large: the limit is ${megabytes} MB.`);
  }
  const response = await fetch(form.getAttribute("action"), { method: "POST", body });
  if (response.redirected) return location.assign(response.url);
  const page = parse(await response.text());
  if (!response.ok) {
    const cause = one("#problem p, #cause", page)?.textContent;
    throw new RangeError(cause ?? `The server refused the upload (${response.status}).`);
  }
  one("#content").replaceChildren(...one("#content", page).childNodes);
  one("#content").focus();
  acceptDrops();
}

function guardForms() {
  const release = () => all("form[aria-busy]").forEach((form) => form.removeAttribute("aria-busy"));
  addEventListener("pageshow", release);
  addEventListener("submit", (event) => {
    const form = event.target;
    if (form.method !== "post") return;
    if (form.ariaBusy) return event.preventDefault();
    form.ariaBusy = "true";
    if (form.enctype !== "multipart/form-data") return setTimeout(release, 10_000);
    event.preventDefault();
    upload(form).catch((error) => {
      release();
      showProblem(error instanceof RangeError ? error.message : "Bidloom cannot be reached. Try again.");
    });
  });
  addEventListener("beforeunload", (event) => {
    if (all("form:not([aria-busy])").some(isTypedIn)) event.preventDefault();
  });
}

function acceptDrops() {
  const zone = one(".drop");
  if (!zone) return;
  const input = one("input", zone);
  let chosen = [...input.files];
  const choose = (files) => {
    chosen = [...new Map(files.map((file) => [file.name, file])).values()];
    const transfer = new DataTransfer();
    chosen.forEach((file) => transfer.items.add(file));
    input.files = transfer.files;
    one(".chosen", zone).replaceChildren(...chosen.map(row));
  };
  const row = (file) => {
    const remove = make("button", { type: "button", className: "plain", textContent: "Remove" });
    remove.ariaLabel = `Remove ${file.name}`;
    remove.onclick = () => {
      choose(chosen.filter((each) => each !== file));
      input.focus();
    };
    const item = make("li", { textContent: file.name });
    item.append(remove);
    return item;
  };
  input.onchange = () => choose([...chosen, ...input.files]);
  // The whole page takes the drop: a near miss would otherwise open the file in place of the form.
  document.ondragover = document.ondragleave = document.ondrop = (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    zone.classList.toggle("over", event.type === "dragover");
    if (event.type === "drop") choose([...chosen, ...event.dataTransfer.files]);
  };
}

// Evidence

function showEvidenceInPlace() {
  const panel = one("#evidence");
  if (!panel) return;
  const chosen = () => one(".paper section [aria-current]");
  const reveal = () => {
    const mark = one("mark", panel);
    panel.scrollTop = 0;
    const below = mark ? mark.getBoundingClientRect().bottom - panel.getBoundingClientRect().bottom : 0;
    if (below > 0) panel.scrollTop = below + 48;
  };
  const close = () => {
    one(".proof", panel)?.remove();
    chosen()?.focus();
    chosen()?.removeAttribute("aria-current");
  };
  const open = async (link, byKeyboard) => {
    chosen()?.removeAttribute("aria-current");
    link.ariaCurrent = "true";
    const response = await fetch(panel.dataset.source + link.search);
    const proof = one(".proof", parse(await response.text()));
    if (!proof) return location.assign(link.href);
    if (chosen() !== link) return;
    one(".proof", panel)?.remove();
    panel.prepend(proof);
    history.replaceState(null, "", link.href);
    link.scrollIntoView({ block: "nearest" });
    reveal();
    if (byKeyboard) panel.focus({ preventScroll: true });
  };
  one(".reader").onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    const link = event.target.closest("a.sentence, a[data-close]");
    if (!link) return;
    event.preventDefault();
    if (link.matches("[data-close]")) close();
    else open(link, event.detail === 0).catch(() => showProblem("Bidloom cannot be reached. Try again."));
  };
  addEventListener("keydown", (event) => event.key === "Escape" && close());
  reveal();
}

// Following a run. The HTTP trigger buffers its responses, so this polls.

const [BRISK, IDLE] = [600, 10_000]; // milliseconds
const served = new Map(all("[data-live]").map((region) => [region.id, region.outerHTML]));

// Returns false when it leaves a region as it is, because someone is at work in it.
function renew(fresh) {
  const region = document.getElementById(fresh.id);
  if (!region) return false;
  const focused = region.contains(document.activeElement) ? document.activeElement : null;
  const selection = getSelection();
  const isSelectedIn = !selection.isCollapsed && region.contains(selection.anchorNode);
  if (isTypedIn(region) || isSelectedIn || one("form[aria-busy]", region)) return false;
  served.set(fresh.id, fresh.outerHTML);
  if (fresh.dataset.say !== region.dataset.say) say(fresh.dataset.say);
  for (const details of all("details[id]", region)) {
    one(`#${details.id}`, fresh)?.toggleAttribute("open", details.open);
  }
  localiseTimes(fresh);
  region.replaceWith(fresh);
  if (one(".tabs", fresh)) showCurrentTab();
  // Focus returns only to the same control for the same form, never to a newer request's button.
  const identity = (control) =>
    [control.tagName, control.getAttribute("href"), control.form?.getAttribute("action"), control.name, control.value].join();
  const twin = focused && all("a, button, textarea, summary", fresh).find((each) => identity(each) === identity(focused));
  twin?.focus({ preventScroll: true });
  return true;
}

// Brisk while things happen, and ever slower while nothing does.
async function follow() {
  const main = one("main[data-follow]");
  const wanted = one("#following");
  if (!main || !wanted) return;
  for (let pause = BRISK; ; pause = Math.min(pause * 1.25, IDLE)) {
    await new Promise((wake) => setTimeout(wake, pause));
    if (document.hidden || !wanted.checked) continue;
    const headers = { "Bidloom-Seen": main.dataset.seen ?? "" };
    const response = await fetch(main.dataset.follow, { headers }).catch(() => null);
    if (response?.redirected || response?.status === 404) return;
    if (response?.status !== 200) continue;
    const page = parse(await response.text().catch(() => ""));
    const changed = all("[data-live]", page).filter((fresh) => served.get(fresh.id) !== fresh.outerHTML);
    const renewed = changed.filter(renew);
    if (renewed.length) pause = BRISK;
    if (renewed.length === changed.length) main.dataset.seen = one("main", page)?.dataset.seen ?? "";
  }
}

function wireAccountMenu() {
  const menu = one(".account");
  if (!menu) return;
  const following = one("#following");
  following.parentElement.hidden = false;
  following.checked = !sessionStorage.paused;
  following.onchange = () => (sessionStorage.paused = following.checked ? "" : "yes");
  addEventListener("click", (event) => (menu.open &&= menu.contains(event.target)));
  menu.onkeydown = (event) => {
    if (event.key !== "Escape") return;
    menu.open = false;
    one("summary", menu).focus();
  };
}

localiseTimes(document);
showCurrentTab();
wireAccountMenu();
guardForms();
acceptDrops();
showEvidenceInPlace();
follow();
