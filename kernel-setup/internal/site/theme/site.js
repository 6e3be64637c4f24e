// The theme, the folding and copying of code, the sliders and the contents.
// A page can be read without any of this.
(() => {
  "use strict";
  const root = document.documentElement;
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];

  // A browser may refuse storage. A choice then lasts for one page.
  function recall(name) {
    try {
      return localStorage.getItem("rml-" + name);
    } catch {
      return null;
    }
  }
  function remember(name, value) {
    try {
      localStorage.setItem("rml-" + name, value);
    } catch {}
  }

  function setUpTheme() {
    const button = document.querySelector(".theme");
    const system = matchMedia("(prefers-color-scheme: dark)");
    const dark = () => (root.dataset.theme ? root.dataset.theme === "dark" : system.matches);
    const show = () => button.setAttribute("aria-pressed", dark());
    button.addEventListener("click", () => {
      // Choosing what the system has means following the system again.
      root.dataset.theme = dark() !== system.matches ? "" : dark() ? "light" : "dark";
      remember("theme", root.dataset.theme);
      show();
    });
    system.addEventListener("change", show);
    show();
  }

  function setUpFolding() {
    const button = document.querySelector(".fold");
    if (!button) return;
    const cells = all("details.code");
    const anyOpen = () => cells.some(cell => cell.open);
    const show = () => (button.textContent = anyOpen() ? "Fold all code" : "Unfold all code");
    const set = open => cells.forEach(cell => (cell.open = open));
    const reveal = () => all(".cell:target > .code").forEach(cell => (cell.open = true));
    button.addEventListener("click", () => {
      set(!anyOpen());
      remember("code", anyOpen() ? "" : "folded");
    });
    cells.forEach(cell => cell.addEventListener("toggle", show));
    if (recall("code") === "folded") set(false);
    addEventListener("load", reveal);
    addEventListener("hashchange", reveal);
    show();
  }

  function setUpCopying(cell) {
    const code = cell.querySelector("code");
    const button = Object.assign(document.createElement("button"), { className: "copy", textContent: "Copy" });
    button.setAttribute("aria-live", "polite");
    button.addEventListener("click", async () => {
      try {
        await navigator.clipboard.writeText(code.textContent);
        button.textContent = "Copied";
      } catch {
        getSelection().selectAllChildren(code); // Over plain HTTP there is no clipboard.
        button.textContent = "Selected";
      }
      setTimeout(() => (button.textContent = "Copy"), 2000);
    });
    cell.querySelector("summary").after(button);
  }

  function setUpSlider(input) {
    const figure = input.closest("figure");
    const frames = all(".frame", figure);
    const output = figure.querySelector("output");
    output.style.minWidth = Math.max(...frames.map(frame => frame.dataset.value.length)) + "ch";
    const show = () => {
      frames.forEach((frame, i) => (frame.hidden = i !== input.valueAsNumber));
      output.textContent = frames[input.valueAsNumber].dataset.value;
      input.setAttribute("aria-valuetext", output.textContent);
    };
    input.addEventListener("input", show);
    show();
  }

  function setUpContents() {
    const sidebar = document.getElementById("site-contents");
    const centre = () => {
      const here = sidebar.querySelector("[aria-current=page]");
      if (here && here.offsetTop > 0.7 * sidebar.clientHeight) sidebar.scrollTop = here.offsetTop - sidebar.clientHeight / 3;
    };
    if (sidebar) {
      sidebar.addEventListener("toggle", centre);
      sidebar.addEventListener("click", event => event.target.closest("a") && sidebar.togglePopover(false));
      centre();
    }
    const stops = all(".outline a").map(link => ({ link, heading: document.getElementById(decodeURIComponent(link.hash.slice(1))) }));
    const mark = () => {
      const reached = stops.findLast(stop => stop.heading.getBoundingClientRect().top < innerHeight / 4);
      for (const { link, heading } of stops) link.ariaCurrent = heading === reached?.heading ? "location" : null;
    };
    addEventListener("scroll", mark, { passive: true });
    mark();
  }

  // A box that scrolls says so. Not every browser lets the keyboard reach one.
  function setUpScrolling() {
    const mark = box => box.toggleAttribute("data-more", box.scrollLeft + box.clientWidth < box.scrollWidth - 2);
    const watcher = new ResizeObserver(changes => {
      for (const { target: box } of changes) {
        if (box.scrollWidth > box.clientWidth || box.scrollHeight > box.clientHeight + 2) box.tabIndex = 0;
        mark(box);
      }
    });
    for (const box of all(".scroll, .math.display, pre")) {
      watcher.observe(box);
      box.addEventListener("scroll", () => mark(box), { passive: true });
    }
  }

  // This much runs before the page is drawn, so that it does not flash.
  root.dataset.scripted = "";
  root.dataset.theme = recall("theme") ?? "";
  addEventListener("DOMContentLoaded", () => {
    setUpTheme();
    setUpFolding();
    all("details.code").forEach(setUpCopying);
    all(".slider input").forEach(setUpSlider);
    setUpContents();
    setUpScrolling();
  });
})();
