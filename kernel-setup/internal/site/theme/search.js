// Search. The index is loaded when it is first needed, and its text only ever becomes text.
(() => {
  "use strict";
  const here = document.currentScript.src;
  const dialog = document.getElementById("site-search");
  const input = dialog.querySelector("input");
  const status = dialog.querySelector("[role=status]");
  const list = document.getElementById("site-results");
  const most = 40;
  let entries = null;
  let loading = false;
  let chosen = 0;

  // fold drops case, accents and the curl of an apostrophe. It keeps the length, so that places carry over.
  const fold = text => text.replace(/[^\0-\x7f]/g, c => (c === "’" ? "'" : c.normalize("NFD")[0])).toLowerCase();

  function element(tag, ...children) {
    const e = document.createElement(tag);
    e.append(...children);
    return e;
  }

  function load() {
    if (loading) return;
    loading = true;
    const script = Object.assign(element("script"), { src: new URL("search-index.js", here) });
    script.onload = () => {
      entries = window.siteIndex.map(e => ({ ...e, folded: [e.heading ?? "", e.page, e.text].map(fold) }));
      update();
    };
    script.onerror = () => {
      loading = false;
      status.textContent = "The search index could not be loaded.";
    };
    document.head.append(script);
  }

  // source makes a pattern of a term. A word matches from its start, and a number only in full.
  function source(term) {
    const literal = term.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
    return (/^[a-z0-9]/.test(term) ? "(?<![a-z0-9])" : "") + literal + (/[0-9]$/.test(term) ? "(?![0-9])" : "");
  }

  // score is 0 unless the entry has every term, and at least one in more than its page's title.
  function score(entry, terms, phrase) {
    const [heading, page, text] = entry.folded;
    const title = entry.code ? "" : heading || page;
    let own = 0;
    let borrowed = 0;
    for (const term of terms) {
      const points = (title.match(term) ? 8 : 0) + Math.min(3, Math.log2(1 + (text.match(term)?.length ?? 0)));
      if (page.match(term)) borrowed++;
      else if (!points) return 0;
      own += points;
    }
    if (!own) return 0;
    const exact = title.match(phrase)?.[0].length ?? 0;
    const bonus = (exact ? 6 + (10 * exact) / title.length : 0) + (terms.length > 1 && text.match(phrase) ? 10 : 0);
    return (own + borrowed + bonus) * (entry.code ? 0.4 : 1);
  }

  function marked(text, pattern) {
    const parts = [];
    let at = 0;
    for (const m of fold(text).matchAll(pattern)) {
      parts.push(text.slice(at, m.index), element("mark", text.slice(m.index, (at = m.index + m[0].length))));
    }
    return [...parts, text.slice(at)];
  }

  // snippet returns the whole words around the first match.
  function snippet({ text, folded }, phrase, any) {
    const at = [folded[2].search(phrase), folded[2].search(any), 0].find(i => i >= 0);
    const start = at < 60 ? 0 : Math.max(at - 70, text.lastIndexOf(" ", at - 50) + 1);
    const space = text.indexOf(" ", start + 170);
    const end = Math.min(start + 200, space < 0 ? text.length : space);
    return (start ? "… " : "") + text.slice(start, end) + (end < text.length ? " …" : "");
  }

  function result(entry, i, phrase, any) {
    const where = [entry.heading && entry.page, entry.code && "code"].filter(Boolean).join(" · ");
    const link = element("a",
      element("b", ...marked(entry.heading || entry.page, any)), " ", element("small", where),
      element("p", ...marked(snippet(entry, phrase, any), any)));
    return Object.assign(link, {
      href: new URL("../" + entry.url, here), id: "site-result-" + i, role: "option", tabIndex: -1, className: entry.code ? "in-code" : "",
    });
  }

  function update() {
    const sources = fold(input.value).split(/\s+/).filter(Boolean).map(source);
    let found = [];
    list.replaceChildren();
    if (entries && sources.length) {
      const terms = sources.map(s => new RegExp(s, "g"));
      const phrase = new RegExp(sources.join("[a-z]* "));
      const any = new RegExp(sources.join("|"), "g");
      found = entries.map(entry => ({ entry, points: score(entry, terms, phrase) })).filter(r => r.points).sort((a, b) => b.points - a.points);
      list.append(...found.slice(0, most).map((r, i) => result(r.entry, i, phrase, any)));
    }
    if (!sources.length) status.textContent = "Type to search. ↑ and ↓ choose, Enter opens, Esc closes.";
    else if (!entries) status.textContent = "Loading…";
    else if (found.length > most) status.textContent = `The best ${most} of ${found.length} results`;
    else status.textContent = found.length === 1 ? "One result" : `${found.length || "No"} results`;
    input.ariaExpanded = found.length > 0;
    choose(0);
  }

  function choose(i) {
    const links = [...list.children];
    chosen = (i + links.length) % links.length;
    links.forEach((link, j) => (link.ariaSelected = j === chosen));
    if (!links.length) return input.removeAttribute("aria-activedescendant");
    input.setAttribute("aria-activedescendant", links[chosen].id);
    links[chosen].scrollIntoView({ block: "nearest" });
  }

  function open() {
    dialog.showModal();
    input.select();
    update();
    load();
  }

  const keys = {
    ArrowDown: () => choose(chosen + 1),
    ArrowUp: () => choose(chosen - 1),
    Enter: () => list.children[chosen]?.click(),
    Escape: () => dialog.close(),
  };
  input.addEventListener("input", update);
  input.addEventListener("keydown", event => {
    if (!keys[event.key] || event.isComposing) return;
    event.preventDefault();
    keys[event.key]();
  });
  dialog.addEventListener("click", event => (event.target === dialog || event.target.closest("a")) && dialog.close());
  document.querySelector(".find").addEventListener("click", open);
  addEventListener("keydown", event => {
    const shortcut = event.ctrlKey || event.metaKey ? event.key === "k" : event.key === "/";
    if (!shortcut || dialog.open) return;
    event.preventDefault();
    open();
  });
})();
